# The designs that `sha3hw explore` measured for sha3-256.
designs:
- sha3-256:smh,absorb=round,lead=1
- sha3-256:smh,lead=1,state=ram
- sha3-256:smh,stages=2
- sha3-256:smh,fold=8,state=ram
- sha3-256:smh,stages=7,unroll=3
- sha3-256:smh,fold=8
- sha3-256:smh,stages=13,unroll=6
- sha3-256:smh,copies=2,stages=2
- sha3-256:smh,fold=4
- sha3-256:smh,copies=6,stages=2
- sha3-256:smh,fold=8,lead=1,state=ram
- sha3-256:smh,copies=11,stages=2
- sha3-256:smh,copies=3,state=ram
- sha3-256:smh,balance=cells,stages=2
- sha3-256:smh,state=ram
- sha3-256:smh,copies=4,stages=2
targets:
- ecp5-85k
