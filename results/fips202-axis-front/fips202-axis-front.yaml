# The designs that `sha3hw explore` measured for fips202:interface=axis.
designs:
- fips202:smh,absorb=round,interface=axis,lead=1
- fips202:smh,fold=8,interface=axis,lead=1
- fips202:smh,absorb=round,interface=axis
- fips202:smh,buffer=yes,interface=axis,stages=3
- fips202:smh,interface=axis,stages=4
- fips202:smh,fold=4,interface=axis
- fips202:smh,fold=16,interface=axis,lead=1
- fips202:smh,interface=axis
- fips202:smh,fold=16,interface=axis
- fips202:smh,fold=8,interface=axis
- fips202:smh,interface=axis,lead=1
- fips202:smh,fold=4,interface=axis,lead=1
- fips202:smh,absorb=round,buffer=no,interface=axis,lead=1
targets:
- ecp5-85k
