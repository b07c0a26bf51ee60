"""Explores a game's states in machine code, and gives its graph as arrays.

`compiler.steps` makes the model a function from one draw to the next. The loops round that function
are plain Python here, and are compiled as `compiler.routines`:

    tables       numbers each distinct key, and packs keys into bytes
    machine      runs the step from a key, and turns the game that it leaves into a key
    rows         follows all the draws of a turn, so that only the states between turns are stored
    graph        takes the stored states breadth first, and writes their edges
    exploration  gives those loops their memory, and a slice of the budget at a time
    chains       the same for a chain, whose states are read back as values
    odds         solves the graph

Whatever compiled code hands back, an error included, ends all this with a reason. The Python engine
then answers, and it is also the oracle in the tests.
"""
