// tones: 4000 samples of 1 x 12 bits; plays once after each reset.
//
// AXI4-Stream. A beat carries one sample. m_axis_tlast marks the last beat of a period. A sample
// takes one clock. For the file's duration, take samples at 8kHz. Reset is synchronous and active
// high.
//
// A bank of 3 oscillators, in words of 11 to 12 bits.
// Cycles per period: 110, 138.591, 164.814.
// An oscillator is v += -spring * x + trim; x += rate * v. Every oscillator has its own adders,
// and v and x change on the same clock.
// A table of every sample would hold 48,000 bits.
//
// value = code * scale + offset
//
// channel  scale           offset  tolerance  worst error          name
// 0        0.000464809619  0       0.003716   0.003702 (7.96 LSB)  "chord"
//
// Made by oschw 0.1.0 and MyHDL. Use it on any terms.
// To remake it, but for any later edits to network.json:
// $ oschw build examples/tones.csv --tolerance 0.2% --bits 12 --once

`timescale 1ns/1ps

module tones (
    input  wire        clk,
    input  wire        rst,
    output reg         m_axis_tvalid,
    input  wire        m_axis_tready,
    output wire [15:0] m_axis_tdata,
    output reg         m_axis_tlast
);

reg signed [11:0] out;
wire seed;
wire ending;
wire step;
reg signed [10:0] x0;
reg signed [10:0] v0;
reg signed [11:0] x1;
reg signed [11:0] v1;
reg signed [10:0] x2;
reg signed [10:0] v2;
wire [3:0] trim0_address;
wire signed [3:0] trim0;
wire trim0_bit0, trim0_bit1, trim0_bit2, trim0_bit3;
wire [15:0] trim0_bit0_constant;
wire [15:0] trim0_bit1_constant;
wire [15:0] trim0_bit2_constant;
wire [15:0] trim0_bit3_constant;
wire signed [10:0] force0;
wire signed [7:0] force0_sum0;
wire signed [7:0] force0_before0;
wire signed [7:0] force0_term0;
wire signed [10:0] v0_next;
wire signed [10:0] motion0;
wire [3:0] trim1_address;
wire signed [2:0] trim1;
wire trim1_bit0, trim1_bit1, trim1_bit2;
wire [15:0] trim1_bit0_constant;
wire [15:0] trim1_bit1_constant;
wire [15:0] trim1_bit2_constant;
wire signed [11:0] force1;
wire signed [7:0] force1_sum0;
wire signed [7:0] force1_before0;
wire signed [7:0] force1_term0;
wire signed [8:0] force1_sum1;
wire signed [8:0] force1_before1;
wire signed [8:0] force1_term1;
wire signed [11:0] v1_next;
wire signed [11:0] motion1;
wire [3:0] trim2_address;
wire signed [4:0] trim2;
wire trim2_bit0, trim2_bit1, trim2_bit2, trim2_bit3, trim2_bit4;
wire [15:0] trim2_bit0_constant;
wire [15:0] trim2_bit1_constant;
wire [15:0] trim2_bit2_constant;
wire [15:0] trim2_bit3_constant;
wire [15:0] trim2_bit4_constant;
wire [3:0] trim2_part0;
wire signed [10:0] force2;
wire signed [8:0] force2_sum0;
wire signed [8:0] force2_before0;
wire signed [8:0] force2_term0;
wire signed [10:0] v2_next;
wire signed [10:0] motion2;
wire signed [11:0] out_mix;
wire signed [11:0] out_next;
wire signed [9:0] out_mix_sum0;
wire signed [11:0] out_mix_sum1;
wire signed [11:0] out_mix_before1;
wire signed [11:0] out_mix_term1;
wire signed [11:0] out_mix_sum2;
wire signed [11:0] out_mix_before2;
wire signed [11:0] out_mix_term2;
wire x0_bit3, x0_bit5, x0_bit7;
wire v0_bit2, v0_bit7;
wire x1_bit1;
wire v1_bit9;
wire [6:0] marks;
wire [3:0] marks_part0;
wire [2:0] marks_part1;
wire step_unused;

assign trim0_bit0_constant = 16'd64814;
assign trim0_bit1_constant = 16'd25036;
assign trim0_bit2_constant = 16'd32496;
assign trim0_bit3_constant = 16'd32512;
assign trim1_bit0_constant = 16'd46871;
assign trim1_bit1_constant = 16'd32528;
assign trim1_bit2_constant = 16'd16;
assign trim2_bit0_constant = 16'd7131;
assign trim2_bit1_constant = 16'd44017;
assign trim2_bit2_constant = 16'd26423;
assign trim2_bit3_constant = 16'd7951;
assign trim2_bit4_constant = 16'd255;

// ---- Stream ----
assign step = rst || m_axis_tready || !m_axis_tvalid;

// Once the last sample is sent, tlast stays high and keeps tvalid low.
always @(posedge clk) begin: play_once
    if (step) begin
        if (rst) begin
            m_axis_tvalid <= 1'b0;
            m_axis_tlast <= 1'b0;
        end else begin
            m_axis_tvalid <= !m_axis_tlast;
            m_axis_tlast <= m_axis_tlast || ending;
        end
    end
end

// Return to the first sample.
assign seed = rst;

// ---- Oscillator 0 ----
// Its position follows its velocity v0.
always @(posedge clk) begin: x0_logic
    if (step) begin
        if (seed) begin
            x0 <= 11'sd0;
        end else begin
            x0 <= x0 + motion0;
        end
    end
end

// 0.25 * the new v0.
assign motion0 = {{2{v0_next[10]}}, v0_next[10:2]};

always @(posedge clk) begin: v0_logic
    if (step) begin
        if (seed) begin
            v0 <= 11'sd667;
        end else begin
            v0 <= v0_next;
        end
    end
end

assign v0_next = v0 + force0;
assign force0_before0 = {{4{trim0[3]}}, trim0};
assign force0_term0 = x0[10:3];

// a + ~b. In this form the inverters fall on sums, where they share the adders' cells.
assign force0_sum0 = ~((~force0_before0) - (~force0_term0));

// About -0.125 * x0.
assign force0 = {{3{force0_sum0[7]}}, force0_sum0};
assign trim0_bit0 = trim0_bit0_constant[trim0_address];
assign trim0_bit1 = trim0_bit1_constant[trim0_address];
assign trim0_bit2 = trim0_bit2_constant[trim0_address];
assign trim0_bit3 = trim0_bit3_constant[trim0_address];

// By the top of x0, for its fine frequency and centre: [0, 1, 3, 3, 4, 5, 6, 6, -5, -4, -3, -3,
// -3, -1, -1, 1].
assign trim0 = {trim0_bit3, trim0_bit2, trim0_bit1, trim0_bit0};
assign trim0_address = x0[10:7];

// ---- Oscillator 1 ----
// Its position follows its velocity v1.
always @(posedge clk) begin: x1_logic
    if (step) begin
        if (seed) begin
            x1 <= 12'sd1;
        end else begin
            x1 <= x1 + motion1;
        end
    end
end

// 0.25 * the new v1.
assign motion1 = {{2{v1_next[11]}}, v1_next[11:2]};

always @(posedge clk) begin: v1_logic
    if (step) begin
        if (seed) begin
            v1 <= 12'sd1119;
        end else begin
            v1 <= v1_next;
        end
    end
end

assign v1_next = v1 + force1;
assign force1_before0 = {{5{trim1[2]}}, trim1};
assign force1_term0 = x1[11:4];
assign force1_sum0 = force1_before0 + force1_term0;
assign force1_before1 = {force1_sum0[7], force1_sum0};
assign force1_term1 = x1[10:2];

// a + ~b. In this form the inverters fall on sums, where they share the adders' cells.
assign force1_sum1 = ~((~force1_before1) - (~force1_term1));

// About -0.1875 * x1.
assign force1 = {{3{force1_sum1[8]}}, force1_sum1};
assign trim1_bit0 = trim1_bit0_constant[trim1_address];
assign trim1_bit1 = trim1_bit1_constant[trim1_address];
assign trim1_bit2 = trim1_bit2_constant[trim1_address];

// By the top of x1, for its fine frequency and centre: [1, 1, 1, 0, -1, 0, 0, 0, 3, 3, 3, 2, 3, 3,
// 2, 1].
assign trim1 = {trim1_bit2, trim1_bit1, trim1_bit0};
assign trim1_address = x1[11:8];

// ---- Oscillator 2 ----
// Its position follows its velocity v2.
always @(posedge clk) begin: x2_logic
    if (step) begin
        if (seed) begin
            x2 <= 11'sd3;
        end else begin
            x2 <= x2 + motion2;
        end
    end
end

// 0.25 * the new v2.
assign motion2 = {{2{v2_next[10]}}, v2_next[10:2]};

always @(posedge clk) begin: v2_logic
    if (step) begin
        if (seed) begin
            v2 <= 11'sd880;
        end else begin
            v2 <= v2_next;
        end
    end
end

assign v2_next = v2 + force2;
assign force2_before0 = {{4{trim2[4]}}, trim2};
assign force2_term0 = x2[10:2];

// a + ~b. In this form the inverters fall on sums, where they share the adders' cells.
assign force2_sum0 = ~((~force2_before0) - (~force2_term0));

// About -0.25 * x2.
assign force2 = {{2{force2_sum0[8]}}, force2_sum0};
assign trim2_bit0 = trim2_bit0_constant[trim2_address];
assign trim2_bit1 = trim2_bit1_constant[trim2_address];
assign trim2_bit2 = trim2_bit2_constant[trim2_address];
assign trim2_bit3 = trim2_bit3_constant[trim2_address];
assign trim2_bit4 = trim2_bit4_constant[trim2_address];
assign trim2_part0 = {trim2_bit3, trim2_bit2, trim2_bit1, trim2_bit0};

// By the top of x2, for its fine frequency and centre: [-1, -3, -4, -7, -9, -10, -13, -13, 15, 15,
// 12, 11, 9, 6, 4, 2].
assign trim2 = {trim2_bit4, trim2_part0};
assign trim2_address = x2[10:7];

// ---- Output ----
// A sum of shifted words.
always @(posedge clk) begin: out_logic
    if (step) begin
        out <= out_next;
    end
end

assign out_next = out_mix[11:0];
assign out_mix_sum0 = x2[10:1];
assign out_mix_before1 = {{2{out_mix_sum0[9]}}, out_mix_sum0};
assign out_mix_term1 = {x1[11], x1[11:1]};
assign out_mix_sum1 = out_mix_before1 + out_mix_term1;
assign out_mix_before2 = out_mix_sum1[11:0];
assign out_mix_term2 = {x0[10], x0};
assign out_mix_sum2 = out_mix_before2 + out_mix_term2;
assign out_mix = out_mix_sum2[11:0];

// ---- End of the period ----
assign ending = marks == 81;
assign marks_part0 = {v0_bit2, x0_bit7, x0_bit5, x0_bit3};
assign marks_part1 = {v1_bit9, x1_bit1, v0_bit7};

// Only at the last sample do these bits have this pattern.
assign marks = {marks_part1, marks_part0};
assign x0_bit3 = x0[3];
assign x0_bit5 = x0[5];
assign x0_bit7 = x0[7];
assign v0_bit2 = v0[2];
assign v0_bit7 = v0[7];
assign x1_bit1 = x1[1];
assign v1_bit9 = v1[9];
assign step_unused = step;

// Each lane is sign-extended to bytes.
assign m_axis_tdata = {{4{out[11]}}, out};

endmodule
