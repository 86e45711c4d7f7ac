"""scikit-learn estimators that compare samples with their training set."""
