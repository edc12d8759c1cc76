"""What fast, exactly repeatable code is made of: vectors, maths, random numbers, and the threads that run it."""
