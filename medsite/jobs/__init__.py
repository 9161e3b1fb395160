"""Work that outlives a request: the table of jobs, and the processes that do them."""
