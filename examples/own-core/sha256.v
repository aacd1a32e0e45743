// SHA-256 at one round a cycle. The 16 words of a padded block arrive with its first 16 rounds.
module sha256 #(
  parameter CARRY_SAVE = 0  // 1 replaces an adder by a row of full adders
) (
  input  wire         clock,
  input  wire         reset_n,
  input  wire  [31:0] block_data,
  input  wire         block_last,
  input  wire         block_valid,
  output wire         block_ready,
  output reg  [255:0] digest_data,
  output reg          digest_valid,
  input  wire         digest_ready
);
  `include "sha256_constants.vh"

  function [31:0] rotr(input [31:0] x, input integer n);
    rotr = x >> n | x << 32 - n;
  endfunction

  function [31:0] add3(input [31:0] x, input [31:0] y, input [31:0] z);
    add3 = CARRY_SAVE ? (x ^ y ^ z) + ((x & y | x & z | y & z) << 1) : x + y + z;
  endfunction

  reg  [31:0] a, b, c, d, e, f, g, h;
  reg [511:0] window;  // the last 16 words of the schedule, the latest lowest
  reg   [6:0] round;   // 64 is the feed-forward
  reg         last;

  wire [31:0] w2 = window[63:32], w7 = window[223:192], w15 = window[479:448];
  wire [31:0] small0 = rotr(w15, 7) ^ rotr(w15, 18) ^ w15 >> 3;
  wire [31:0] small1 = rotr(w2, 17) ^ rotr(w2, 19) ^ w2 >> 10;
  wire        loading = round < 16;
  wire [31:0] w = loading ? block_data : add3(window[511:480], small0, w7) + small1;

  wire [31:0] big0 = rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22);
  wire [31:0] big1 = rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25);
  wire [31:0] t1 = add3(add3(h, K[{~round[5:0], 5'd0} +: 32], big1), e & f | ~e & g, w);

  wire [255:0] working = {a, b, c, d, e, f, g, h};
  wire [255:0] chained;
  genvar i;
  generate
    for (i = 0; i < 256; i = i + 32) begin : feed_forward
      assign chained[i +: 32] = digest_data[i +: 32] + working[i +: 32];
    end
  endgenerate

  assign block_ready = loading && !digest_valid;

  always @(posedge clock)
    if (!reset_n || digest_valid && digest_ready) begin
      {a, b, c, d, e, f, g, h} <= INITIAL;
      digest_data <= INITIAL;
      digest_valid <= 0;
      round <= 0;
    end else if (round[6]) begin
      {a, b, c, d, e, f, g, h} <= chained;
      digest_data <= chained;
      digest_valid <= last;
      round <= 0;
    end else if (!loading || block_valid && block_ready) begin
      {b, c, d, f, g, h} <= {a, b, c, e, f, g};
      a <= add3(t1, big0, a & b | a & c | b & c);
      e <= d + t1;
      window <= {window[479:0], w};
      round <= round + 1;
      if (loading) last <= block_last;
    end
endmodule
