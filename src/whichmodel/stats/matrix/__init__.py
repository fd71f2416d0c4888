"""From a formula and a table to numbers: the rows used, their values, and the columns."""
