// One round of Keccak-f[1600]. Lane (x, y) is word x + 5y of the state.
module keccak_round (
  input  logic [24:0][63:0] state_in,
  input  logic       [63:0] round_constant,
  output logic [24:0][63:0] state_out
);
  localparam int RHO[25] = '{
     0,  1, 62, 28, 27, 36, 44,  6, 55, 20,  3, 10, 43,
    25, 39, 41, 45, 15, 21,  8, 18,  2, 61, 56, 14
  };

  function automatic logic [63:0] rotl(logic [63:0] lane, int distance);
    return lane << distance | lane >> 64 - distance;
  endfunction

  logic [4:0][63:0] parity, effect;
  logic [24:0][63:0] moved, mixed;

  for (genvar x = 0; x < 5; x++) begin : column
    assign parity[x] = state_in[x] ^ state_in[x+5] ^ state_in[x+10] ^ state_in[x+15] ^ state_in[x+20];
    assign effect[x] = parity[(x+4)%5] ^ rotl(parity[(x+1)%5], 1);
    for (genvar y = 0; y < 5; y++) begin : row
      assign moved[y+5*((2*x+3*y)%5)] = rotl(state_in[x+5*y] ^ effect[x], RHO[x+5*y]);
      assign mixed[x+5*y] = moved[x+5*y] ^ ~moved[(x+1)%5+5*y] & moved[(x+2)%5+5*y];
    end
  end

  assign state_out = {mixed[24:1], mixed[0] ^ round_constant};
endmodule
