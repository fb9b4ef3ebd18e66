"""Which files a project can be exported as, and the writing of them."""
