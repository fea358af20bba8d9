#pragma once

SHARED_STRUCT(LjCutParameters) { real cutoff_squared, sigma_squared, four_epsilon, energy_shift; };
