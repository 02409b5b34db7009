// heartbeat: 1000 samples of 1 x 12 bits; repeats for ever.
//
// AXI4-Stream. A beat carries one sample. m_axis_tlast marks the last beat of a period. A sample
// takes one clock. For the file's duration, take samples at 1kHz. Reset is synchronous and active
// high.
//
// A gated network (Baldi and Hornik, Eq. 3): gates choose a level for each of 97 segments of 1 or
// 3 or 8 or 15 samples, and the levels drive a linear spline.
// Its table holds 882 bits; a table of every sample would hold 12,000.
// The table is packed into 21 LUTs. Build with --plain for a readable one.
//
// value = code * scale + offset
//
// channel  scale            offset  tolerance  worst error           name
// 0        0.0005391915486  0       0.006695   0.006452 (11.97 LSB)  "ecg (mV)"
//
// Made by oschw 0.1.0 and MyHDL. Use it on any terms. To remake it:
// $ oschw build examples/heartbeat.csv --bits 12 --periodic

`timescale 1ns/1ps

module heartbeat (
    input  wire        clk,
    input  wire        rst,
    output reg         m_axis_tvalid,
    input  wire        m_axis_tready,
    output wire [15:0] m_axis_tdata,
    output reg         m_axis_tlast
);

wire signed [11:0] out;
wire advance;
wire turn;
reg [6:0] segment;
reg [1:0] duration;
reg signed [9:0] x0;
reg signed [6:0] level;
wire closing;
reg [3:0] timer;
wire due;
reg [3:0] timer_limit;
wire signed [9:0] x0_add;
wire [1:0] duration_next;
wire signed [6:0] level_next;
wire lut0, lut1, lut2, lut3, lut4, lut5, lut6, lut7, lut8, lut9, lut10, lut11, lut12, lut13, lut14,
     lut15, lut16, lut17, lut18, lut19, lut20;
wire [3:0] level_next_part0;
wire [2:0] level_next_part1;

// ---- Stream ----
// The network steps unless a beat is waiting.
assign advance = rst || m_axis_tready || !m_axis_tvalid;

always @(posedge clk) begin: m_axis_tvalid_logic
    m_axis_tvalid <= !rst;
end

// ---- Gates ----
// Each bit of the segment counter is one level of the tree.
always @(posedge clk) begin: segment_logic
    if (turn) begin
        if (m_axis_tlast) begin
            segment <= 0;
        end else begin
            // Plus one: with bit 0 as an operand, no cell is spent on feeding the carry chain.
            segment <= (segment + {5'h0, segment[0], 1'b0}) ^ 1;
        end
    end
end

// Segment 96 is the last.
assign closing = (segment & 7'h60) == 7'h60;

// The tick within a segment.
always @(posedge clk) begin: timer_logic
    if (advance) begin
        if (turn) begin
            timer <= 0;
        end else begin
            // Plus one: with bit 0 as an operand, no cell is spent on feeding the carry chain.
            timer <= (timer + {2'h0, timer[0], 1'b0}) ^ 1;
        end
    end
end

// The last tick of a segment of each duration.
always @(duration) begin: timer_limit_logic
    case (duration)
        0: timer_limit = 0;
        1: timer_limit = 2;
        2: timer_limit = 7;
        default: timer_limit = 14;
    endcase
end

assign due = (timer & timer_limit) == timer_limit;

// The gates turn to the next segment on the last tick of this one.
assign turn = advance && (m_axis_tlast || due);

// High on the last step. It loads the seeds next, which ends any drift or upset.
always @(posedge clk) begin: m_axis_tlast_logic
    if (advance) begin
        if (rst) begin
            m_axis_tlast <= 1'b1;
        end else begin
            m_axis_tlast <= turn && closing && !m_axis_tlast;
        end
    end
end

// ---- Module ----
// On each step, x0 adds the level.
assign x0_add = {{3{level[6]}}, level};

always @(posedge clk) begin: x0_logic
    if (advance) begin
        if (m_axis_tlast) begin
            x0 <= 10'sd2;
        end else begin
            x0 <= x0 + x0_add;
        end
    end
end

assign out = {x0, 2'h0};

// ---- Table ----
// The duration of this segment.
always @(posedge clk) begin: duration_logic
    if (turn) begin
        if (m_axis_tlast) begin
            duration <= 2'd3;
        end else begin
            duration <= duration_next;
        end
    end
end

// The level of this segment.
always @(posedge clk) begin: level_logic
    if (turn) begin
        if (m_axis_tlast) begin
            level <= 7'sd0;
        end else begin
            level <= level_next;
        end
    end
end

// ---- Packed table ----
// These LUTs give the next segment's word. They are right only as the gates turn, which leaves
// them free to read any state beside the segment counter. Build with --plain for a readable table.
heartbeat_lut #(16'h4a2c) lut0_cell (lut0, {x0[3], segment[4], segment[3], segment[2]});
heartbeat_lut #(16'h3e4e) lut1_cell (lut1, {x0[7], x0[1], duration[1], segment[1]});
heartbeat_lut #(16'h8af0) lut2_cell (lut2, {lut1, lut0, x0[5], level[6]});
heartbeat_lut #(16'hd904) lut3_cell (lut3, {lut2, lut1, level[4], level[2]});
heartbeat_lut #(16'hdaeb) lut4_cell (lut4, {x0[6], x0[5], x0[4], x0[1]});
heartbeat_lut #(16'hf60c) lut5_cell (lut5, {lut2, lut4, x0[3], duration[1]});
heartbeat_lut #(16'h5c2f) lut6_cell (lut6, {x0[9], x0[3], level[3], duration[1]});
heartbeat_lut #(16'he509) lut7_cell (lut7, {lut2, lut6, x0[1], level[2]});
heartbeat_lut #(16'h3091) lut8_cell (lut8, {lut6, x0[2], level[6], level[3]});
heartbeat_lut #(16'h371d) lut9_cell (lut9, {lut4, x0[9], x0[0], segment[0]});
heartbeat_lut #(16'hecd6) lut10_cell (lut10, {lut9, lut8, lut2, x0[6]});
heartbeat_lut #(16'h52b4) lut11_cell (lut11, {lut8, lut2, x0[8], level[2]});
heartbeat_lut #(16'hb5fb) lut12_cell (lut12, {lut2, x0[6], x0[4], duration[1]});
heartbeat_lut #(16'hdec8) lut13_cell (lut13, {x0[6], level[0], segment[3], segment[0]});
heartbeat_lut #(16'h9479) lut14_cell (lut14, {lut12, lut8, lut13, segment[6]});
heartbeat_lut #(16'h9b46) lut15_cell (lut15, {lut2, x0[5], x0[4], level[1]});
heartbeat_lut #(16'h56e5) lut16_cell (lut16, {lut8, lut13, lut1, segment[5]});
heartbeat_lut #(16'h611b) lut17_cell (lut17, {lut16, lut15, level[0], segment[5]});
heartbeat_lut #(16'hd210) lut18_cell (lut18, {lut1, level[0], segment[4], segment[2]});
heartbeat_lut #(16'h262d) lut19_cell (lut19, {x0[7], x0[1], level[2], duration[0]});
heartbeat_lut #(16'h5b7a) lut20_cell (lut20, {lut18, lut19, x0[5], duration[1]});

assign duration_next = {lut17, lut20};
assign level_next_part0 = {lut11, lut7, lut10, lut14};
assign level_next_part1 = {lut2, lut3, lut5};
assign level_next = {level_next_part1, level_next_part0};

// Each lane is sign-extended to bytes.
assign m_axis_tdata = {{4{out[11]}}, out};

endmodule

// One LUT. Kept as a module, so that synthesis does not undo the packing.
// verilator lint_off DECLFILENAME
(* keep_hierarchy *)
module heartbeat_lut #(parameter [15:0] TABLE = 16'h0000) (output out, input [3:0] index);
    assign out = TABLE[index];
endmodule
// verilator lint_on DECLFILENAME
