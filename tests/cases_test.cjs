require('./expected_output.cjs')(`${__dirname}/cases`);
