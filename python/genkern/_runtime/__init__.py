"""The native module, and the threads, memory and progress of this process."""
