"""Rules for what learning may do to a link: the systems that the paper describes and does not build."""
