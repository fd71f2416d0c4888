"""The pages: feedback for each student, the marking page, and the class report."""
