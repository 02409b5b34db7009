// walk: 100 samples of 8 x 10 bits; repeats for ever.
//
// AXI4-Stream. A beat carries one channel, in turn. m_axis_tlast marks the last beat of a period.
// A sample takes at most 896 clocks. For the file's duration, take samples at 50Hz. Reset is
// synchronous and active high.
//
// A gated network (Baldi and Hornik, Eq. 3): gates choose a level for each of 298 segments of 3
// samples, and the levels drive a quadratic spline.
// Its table holds 2,093 bits; a table of every sample would hold 8,000.
// All channels share one datapath. They lie end to end in slots of 112 steps, and each round sends
// one sample from each slot.
// The table is packed into 35 LUTs. Build with --plain for a readable one.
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
// Made by oschw 0.1.0 and MyHDL. Use it on any terms. To remake it:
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
reg [7:0] count;
wire [7:0] count_step;
wire restart;
reg [6:0] count_pairs;
wire closing;
reg [1:0] timer;
wire due;
wire signed [8:0] x1_add;
wire signed [9:0] x0_add;
wire signed [6:0] level_next;
wire lut0, lut1, lut2, lut3, lut4, lut5, lut6, lut7, lut8, lut9, lut10, lut11, lut12, lut13, lut14,
     lut15, lut16, lut17, lut18, lut19, lut20, lut21, lut22, lut23, lut24, lut25, lut26, lut27,
     lut28, lut29, lut30, lut31, lut32, lut33, lut34;
wire [3:0] level_next_part0;
wire [2:0] level_next_part1;

// ---- Stream ----
// The network steps unless a beat is waiting.
assign advance = rst || m_axis_tready || !m_axis_tvalid;

// Each round starts from the seeds.
assign seed = rst || m_axis_tlast;

// A period starts with the first gap.
assign restart = rst || (m_axis_tvalid && m_axis_tlast);

// A beat sets the count back by 111.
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

// The tick within a segment.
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

// The gates turn to the next segment on the last tick of this one.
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
            x1 <= -9'sd52;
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
            x0 <= -10'sd307;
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
            level <= -7'sd1;
        end else begin
            level <= level_next;
        end
    end
end

// ---- Packed table ----
// These LUTs give the next segment's word. They are right only as the gates turn, which leaves
// them free to read any state beside the segment counter. Build with --plain for a readable table.
walk_lut #(16'h4ae0) lut0_cell (lut0, {x1[3], x0[7], x0[5], level[0]});
walk_lut #(16'h63ae) lut1_cell (lut1, {x1[8], x1[2], x0[6], x0[1]});
walk_lut #(16'hd81d) lut2_cell (lut2, {x1[2], x0[4], x0[2], level[4]});
walk_lut #(16'h35cf) lut3_cell (lut3, {x1[3], segment[4], segment[1], segment[0]});
walk_lut #(16'h011e) lut4_cell (lut4, {x1[8], x1[6], x1[3], x0[1]});
walk_lut #(16'h365b) lut5_cell (lut5, {x1[2], x0[3], x0[0], level[1]});
walk_lut #(16'h048d) lut6_cell (lut6, {lut3, lut2, x0[7], x0[5]});
walk_lut #(16'hcadc) lut7_cell (lut7, {lut6, lut5, lut4, x1[1]});
walk_lut #(16'hbe80) lut8_cell (lut8, {lut7, lut2, lut1, lut0});
walk_lut #(16'hb2c7) lut9_cell (lut9, {x1[4], x1[0], x0[3], level[2]});
walk_lut #(16'hfb42) lut10_cell (lut10, {lut8, lut9, level[4], level[2]});
walk_lut #(16'hc8f8) lut11_cell (lut11, {x1[6], x0[8], level[0], segment[6]});
walk_lut #(16'hf4af) lut12_cell (lut12, {lut2, x1[3], x0[7], x0[2]});
walk_lut #(16'h0298) lut13_cell (lut13, {lut2, x1[0], x0[5], level[0]});
walk_lut #(16'h4526) lut14_cell (lut14, {lut11, lut0, x1[4], x0[9]});
walk_lut #(16'h57d0) lut15_cell (lut15, {lut10, lut14, lut13, lut12});
walk_lut #(16'hf6bf) lut16_cell (lut16, {lut14, lut12, lut0, x0[4]});
walk_lut #(16'h47bf) lut17_cell (lut17, {lut13, lut12, x1[7], x1[5]});
walk_lut #(16'hdb10) lut18_cell (lut18, {lut8, x1[6], x1[5], x0[6]});
walk_lut #(16'hf812) lut19_cell (lut19, {lut18, lut17, lut16, x1[0]});
walk_lut #(16'hfc59) lut20_cell (lut20, {x1[7], x1[3], x0[8], x0[0]});
walk_lut #(16'h3a1a) lut21_cell (lut21, {lut5, lut0, x0[4], x0[2]});
walk_lut #(16'hc39a) lut22_cell (lut22, {lut17, x1[7], x1[6], x1[0]});
walk_lut #(16'hecb7) lut23_cell (lut23, {lut20, lut9, lut2, x0[3]});
walk_lut #(16'hf108) lut24_cell (lut24, {lut22, lut8, lut23, lut21});
walk_lut #(16'h0a41) lut25_cell (lut25, {x1[6], x0[7], x0[1], level[0]});
walk_lut #(16'hf610) lut26_cell (lut26, {lut10, lut25, lut20, lut4});
walk_lut #(16'hbb43) lut27_cell (lut27, {lut16, lut23, x0[3], x0[1]});
walk_lut #(16'h45d7) lut28_cell (lut28, {lut22, lut1, x1[1], x0[0]});
walk_lut #(16'hd43f) lut29_cell (lut29, {lut8, lut11, x0[3], x0[1]});
walk_lut #(16'hf8fe) lut30_cell (lut30, {x1[8], x0[8], segment[1], segment[0]});
walk_lut #(16'h7b34) lut31_cell (lut31, {lut12, lut5, lut1, level[6]});
walk_lut #(16'h4b5f) lut32_cell (lut32, {x0[9], x0[6], x0[3], segment[1]});
walk_lut #(16'hba1d) lut33_cell (lut33, {lut10, lut31, lut32, lut30});
walk_lut #(16'h7e42) lut34_cell (lut34, {lut33, lut29, lut28, lut27});

assign level_next_part0 = {lut26, lut24, lut15, lut34};
assign level_next_part1 = {lut8, lut10, lut19};
assign level_next = {level_next_part1, level_next_part0};

// Each lane is sign-extended to bytes.
assign m_axis_tdata = {{6{out[9]}}, out};

endmodule

// One LUT. Kept as a module, so that synthesis does not undo the packing.
// verilator lint_off DECLFILENAME
(* keep_hierarchy *)
module walk_lut #(parameter [15:0] TABLE = 16'h0000) (output out, input [3:0] index);
    assign out = TABLE[index];
endmodule
// verilator lint_on DECLFILENAME
