"""Turns a recording into a program that people can read."""
