nl_python_test(docs/layers)
nl_python_test(docs/links)
nl_python_test(docs/output)
