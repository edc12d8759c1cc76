"""Pages that show selection and inheritance, for any experiment that describes its heredity."""
