"""Sources of posts and answers. They fetch and read; they never store."""
