# What every unit includes.
