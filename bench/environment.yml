name: sdc-bench
channels: [conda-forge]
dependencies: [python>=3.12, numpy, opt_einsum, cotengra, pyagrum, hmmlearn, statsmodels, numba, jax, scipy, threadpoolctl]
