// walk: 100 samples of 8 x 10 bits; repeats for ever.
//
// AXI4-Stream. A beat carries one channel, in turn. m_axis_tlast marks the last beat of a period.
// A sample takes at most 896 clocks. For the file's duration, take samples at 50Hz. Reset is
// synchronous and active high.
//
// A gated network (Baldi and Hornik, Eq. 3): gates choose the levels of 298 segments of 3 steps,
// and the levels drive a quadratic spline.
// All channels share one datapath. They lie end to end in slots of 112 steps, and each round sends
// one sample from each slot.
// Its table holds 2,093 bits, packed into 28 LUTs. Build with --plain for a readable one.
// A table of every sample would hold 8,000 bits.
//
// value = code * scale + offset
//
// channel  scale          offset  tolerance  worst error        name
// 0        0.04307011742  0       0.2045     0.1885 (4.38 LSB)  "front_left_hip"
// 1        0.04307011742  0       0.1388     0.1379 (3.20 LSB)  "front_left_knee"
// 2        0.04307011742  0       0.2045     0.1885 (4.38 LSB)  "front_right_hip"
// 3        0.04307011742  0       0.1388     0.1379 (3.20 LSB)  "front_right_knee"
// 4        0.04307011742  0       0.2045     0.1885 (4.38 LSB)  "rear_left_hip"
// 5        0.04307011742  0       0.1388     0.1379 (3.20 LSB)  "rear_left_knee"
// 6        0.04307011742  0       0.2045     0.1885 (4.38 LSB)  "rear_right_hip"
// 7        0.04307011742  0       0.1388     0.1379 (3.20 LSB)  "rear_right_knee"
//
// Made by oschw 0.1.0 and MyHDL. Use it on any terms.
// To remake it, but for any later edits to network.json:
// $ oschw build examples/walk.csv --bits 10 --samples 100 --clocks-per-sample 8192

`timescale 1ns/1ps

module walk (
    input  wire        clk,
    input  wire        rst,
    output wire        m_axis_tvalid,
    input  wire        m_axis_tready,
    output wire [15:0] m_axis_tdata,
    output reg         m_axis_tlast
);

wire signed [9:0] out;
wire advance;
wire seed;
wire turn;
reg [8:0] segment;
reg signed [9:0] x0;
reg signed [8:0] x1;
reg signed [6:0] level;
wire signed [6:0] level_next;
reg [7:0] count;
wire [7:0] count_step;
wire restart;
reg [6:0] count_pairs;
wire closing;
reg [1:0] timer;
wire due;
wire signed [8:0] x1_add;
wire signed [9:0] x0_add;
wire lut0, lut1, lut2, lut3, lut4, lut5, lut6, lut7, lut8, lut9, lut10, lut11, lut12, lut13, lut14,
     lut15, lut16, lut17, lut18, lut19, lut20, lut21, lut22, lut23, lut24, lut25, lut26, lut27;
wire [3:0] level_next_part0;
wire [2:0] level_next_part1;

// ---- Stream ----
// The network steps unless a beat is waiting.
assign advance = rst || m_axis_tready || !m_axis_tvalid;

// Each round starts from the seeds.
assign seed = rst || m_axis_tlast;

// A period starts with the first gap.
assign restart = rst || (m_axis_tvalid && m_axis_tlast);

// Half of what is added: a beat takes 111 off.
always @(m_axis_tvalid) begin: count_pairs_logic
    if (m_axis_tvalid) begin
        count_pairs = 72;
    end else begin
        count_pairs = 0;
    end
end

assign count_step = {count_pairs, advance};

// Its top bit rises once in 112 steps, for a beat.
always @(posedge clk) begin: count_logic
    if (advance) begin
        if (restart) begin
            count <= 8'd117;
        end else begin
            count <= count + count_step;
        end
    end
end

assign m_axis_tvalid = count[7];

// ---- Gates ----
// Each bit of the segment counter is one level of the tree.
always @(posedge clk) begin: segment_logic
    if (turn) begin
        if (seed) begin
            segment <= 23;
        end else begin
            // Plus one: with bit 0 as an operand, no cell is spent on feeding the carry chain.
            segment <= (segment + {7'h0, segment[0], 1'b0}) ^ 1;
        end
    end
end

// Segment 320 is the last.
assign closing = (segment & 9'h140) == 9'h140;

// It counts steps, and a segment ends at 2.
always @(posedge clk) begin: timer_logic
    if (advance) begin
        if (turn) begin
            timer <= 0;
        end else begin
            timer <= timer + 1;
        end
    end
end

assign due = (timer & 2'h2) == 2'h2;

// The gates turn to the next segment at the end of this one.
assign turn = advance && (seed || due);

// High on the last step. It loads the seeds next, which ends any drift or upset.
always @(posedge clk) begin: m_axis_tlast_logic
    if (advance) begin
        if (rst) begin
            m_axis_tlast <= 1'b0;
        end else begin
            m_axis_tlast <= turn && closing && !m_axis_tlast;
        end
    end
end

// ---- Module ----
// On each tick, x1 adds the level.
assign x1_add = {{2{level[6]}}, level};

always @(posedge clk) begin: x1_logic
    if (advance) begin
        if (seed) begin
            x1 <= 9'sd50;
        end else begin
            x1 <= x1 + x1_add;
        end
    end
end

// On each step, x0 adds x1 >> 1.
assign x0_add = {{2{x1[8]}}, x1[8:1]};

always @(posedge clk) begin: x0_logic
    if (advance) begin
        if (seed) begin
            x0 <= 10'sd294;
        end else begin
            x0 <= x0 + x0_add;
        end
    end
end

assign out = x0[9:0];

// ---- Table ----
// The level of this segment.
always @(posedge clk) begin: level_logic
    if (turn) begin
        if (seed) begin
            level <= 7'sd0;
        end else begin
            level <= level_next;
        end
    end
end

// ---- Packed table ----
// These LUTs give the next segment's word. They are right only as the gates turn, which leaves
// them free to read any state beside the segment counter. Build with --plain for a readable table.
walk_lut #(16'h6729) lut0_cell (lut0, {x1[8], x1[4], x1[1], x0[2]});
walk_lut #(16'h82bc) lut1_cell (lut1, {x1[3], x0[7], x0[5], x0[0]});
walk_lut #(16'hc2d1) lut2_cell (lut2, {x1[7], x0[1], level[2], level[0]});
walk_lut #(16'he728) lut3_cell (lut3, {x1[6], x1[3], x1[1], level[3]});
walk_lut #(16'h447d) lut4_cell (lut4, {x0[9], segment[3], segment[2], segment[0]});
walk_lut #(16'hdd60) lut5_cell (lut5, {x1[2], x0[0], segment[6], segment[5]});
walk_lut #(16'h7ab3) lut6_cell (lut6, {lut5, lut4, lut3, x1[2]});
walk_lut #(16'h9580) lut7_cell (lut7, {lut6, lut2, lut1, lut0});
walk_lut #(16'hfb83) lut8_cell (lut8, {x1[8], x0[3], x0[0], segment[4]});
walk_lut #(16'h8d92) lut9_cell (lut9, {lut3, x1[7], x0[6], x0[5]});
walk_lut #(16'hd465) lut10_cell (lut10, {x1[7], x1[5], x0[7], level[4]});
walk_lut #(16'hcd42) lut11_cell (lut11, {lut7, lut9, lut10, lut8});
walk_lut #(16'hfb9a) lut12_cell (lut12, {lut2, x1[6], level[4], level[2]});
walk_lut #(16'hf903) lut13_cell (lut13, {lut7, lut12, x0[7], x0[3]});
walk_lut #(16'hfb21) lut14_cell (lut14, {lut12, lut1, x0[9], x0[8]});
walk_lut #(16'h920a) lut15_cell (lut15, {lut10, x1[7], x1[6], x0[8]});
walk_lut #(16'hc056) lut16_cell (lut16, {lut14, lut7, lut15, x0[1]});
walk_lut #(16'h440c) lut17_cell (lut17, {x1[1], x0[8], x0[7], x0[2]});
walk_lut #(16'hb409) lut18_cell (lut18, {lut11, lut14, lut17, x0[4]});
walk_lut #(16'hd95d) lut19_cell (lut19, {lut11, lut17, x1[2], level[3]});
walk_lut #(16'h8a19) lut20_cell (lut20, {lut14, lut10, x0[6], level[4]});
walk_lut #(16'hdc0a) lut21_cell (lut21, {lut19, lut20, lut7, lut15});
walk_lut #(16'hf6ec) lut22_cell (lut22, {lut0, x1[7], x0[6], x0[1]});
walk_lut #(16'hc6d7) lut23_cell (lut23, {lut4, x1[4], x1[3], x0[8]});
walk_lut #(16'hd53e) lut24_cell (lut24, {lut7, x0[8], x0[3], level[2]});
walk_lut #(16'h923e) lut25_cell (lut25, {lut24, lut23, lut22, level[2]});
walk_lut #(16'h9542) lut26_cell (lut26, {lut25, lut17, x0[6], x0[0]});
walk_lut #(16'hdbb0) lut27_cell (lut27, {lut26, lut11, lut7, lut15});

assign level_next_part0 = {lut16, lut21, lut11, lut27};
assign level_next_part1 = {lut7, lut13, lut18};
assign level_next = {level_next_part1, level_next_part0};

// Each lane is sign-extended to bytes.
assign m_axis_tdata = {{6{out[9]}}, out};

endmodule

// One LUT. Kept as a module, so that synthesis does not undo the packing.
// verilator lint_off DECLFILENAME
(* keep_hierarchy *)
module walk_lut #(parameter [15:0] TABLE = 16'h0000) (output wire out, input wire [3:0] index);
    assign out = TABLE[index];
endmodule
// verilator lint_on DECLFILENAME
