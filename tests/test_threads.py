import numpy as np  # noqa: F401  (it loads the BLAS library)
from threadpoolctl import threadpool_info, threadpool_limits

from engine.progress import one_blas_thread


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_a_job_that_ends_does_not_lift_the_limit_of_one_that_goes_on():
    with threadpool_limits(2, "blas"):
        usual = blas_threads()
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() <= {1}
        second.__exit__(None, None, None)
        assert blas_threads() == usual
