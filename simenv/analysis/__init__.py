"""What run folders show: metrics, causes, comparisons and the gate."""
