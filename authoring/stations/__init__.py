"""What a patient has that other characters lack: its station script, and its bank."""
