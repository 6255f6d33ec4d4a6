#pragma once

#include <cumetrics/accumulator.hpp>
#include <cumetrics/array.hpp>
#include <cumetrics/catalog.hpp>
#include <cumetrics/communicator.hpp>
#include <cumetrics/context.hpp>
#include <cumetrics/error.hpp>
#include <cumetrics/evaluate.hpp>
#include <cumetrics/options.hpp>
#include <cumetrics/report.hpp>
