"""tensorflow-java from 0.3.0 on, through JPype."""
