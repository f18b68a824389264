"""Speed, memory and quality, measured against the yardsticks. See docs/performance.md."""
