// motor: 1000 samples of 3 x 12 bits; repeats for ever.
//
// AXI4-Stream. A beat carries all channels, the first in the low bits. m_axis_tlast marks the last
// beat of a period. A sample takes one clock. For the file's duration, take samples at 50kHz.
// Reset is synchronous and active high.
//
// A gated network (Baldi and Hornik, Eq. 3): gates choose a level for each of 60 segments of 2 or
// 6 or 10 or 12 or 14 or 16 or 18 or 24 samples, and the levels drive a linear spline.
// Its table holds 1,098 bits; a table of every sample would hold 36,000.
// The table is packed into 28 LUTs. Build with --plain for a readable one.
//
// value = code * scale + offset
//
// channel  scale            offset  tolerance  worst error          name
// 0        0.0004672401172  0       0.003811   0.003675 (7.87 LSB)  "u"
// 1        0.0004672401172  0       0.003811   0.003782 (8.09 LSB)  "v"
// 2        0.0004672401172  0       0.003811   0.003742 (8.01 LSB)  "w"
//
// Made by oschw 0.1.0 and MyHDL. Use it on any terms. To remake it:
// $ oschw build examples/motor.csv --tolerance 0.2% --bits 12

`timescale 1ns/1ps

module motor (
    input  wire        clk,
    input  wire        rst,
    output reg         m_axis_tvalid,
    input  wire        m_axis_tready,
    output wire [47:0] m_axis_tdata,
    output reg         m_axis_tlast
);

wire signed [11:0] out0;
wire signed [11:0] out1;
wire signed [11:0] out2;
wire advance;
wire tick;
wire turn;
reg [5:0] segment;
reg [2:0] duration;
reg signed [10:0] ch0_x0;
reg signed [4:0] ch0_level;
reg signed [10:0] ch1_x0;
reg signed [4:0] ch1_level;
reg signed [10:0] ch2_x0;
reg signed [4:0] ch2_level;
wire closing;
reg [0:0] phase;
reg [3:0] timer;
wire due;
reg [3:0] timer_limit;
wire signed [10:0] ch0_x0_add;
wire signed [10:0] ch1_x0_add;
wire signed [10:0] ch2_x0_add;
wire [2:0] duration_next;
wire signed [4:0] ch0_level_next;
wire signed [4:0] ch1_level_next;
wire signed [4:0] ch2_level_next;
wire lut0, lut1, lut2, lut3, lut4, lut5, lut6, lut7, lut8, lut9, lut10, lut11, lut12, lut13, lut14,
     lut15, lut16, lut17, lut18, lut19, lut20, lut21, lut22, lut23, lut24, lut25, lut26, lut27;
wire [3:0] ch0_level_next_part0;
wire [3:0] ch1_level_next_part0;
wire [3:0] ch2_level_next_part0;
wire [15:0] lane0;
wire [15:0] lane1;
wire [15:0] lane2;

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
            segment <= (segment + {4'h0, segment[0], 1'b0}) ^ 1;
        end
    end
end

// Segment 59 is the last.
assign closing = (segment & 6'h3b) == 6'h3b;

// The step within a tick.
always @(posedge clk) begin: phase_logic
    if (advance) begin
        if (m_axis_tlast) begin
            phase <= 1;
        end else begin
            phase <= phase + 1;
        end
    end
end

// A tick comes once in 2 steps, and with the seeds.
assign tick = advance && (m_axis_tlast || (phase == 1));

// The tick within a segment.
always @(posedge clk) begin: timer_logic
    if (tick) begin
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
        2: timer_limit = 4;
        3: timer_limit = 5;
        4: timer_limit = 6;
        5: timer_limit = 7;
        6: timer_limit = 8;
        default: timer_limit = 11;
    endcase
end

assign due = (timer & timer_limit) == timer_limit;

// The gates turn to the next segment on the last tick of this one.
assign turn = tick && (m_axis_tlast || due);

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

// ---- Module of ch0 ----
// On each step, ch0_x0 adds the level.
assign ch0_x0_add = {{6{ch0_level[4]}}, ch0_level};

always @(posedge clk) begin: ch0_x0_logic
    if (advance) begin
        if (m_axis_tlast) begin
            ch0_x0 <= 11'sd0;
        end else begin
            ch0_x0 <= ch0_x0 + ch0_x0_add;
        end
    end
end

assign out0 = {ch0_x0, 1'h0};

// ---- Module of ch1 ----
// On each step, ch1_x0 adds the level.
assign ch1_x0_add = {{6{ch1_level[4]}}, ch1_level};

always @(posedge clk) begin: ch1_x0_logic
    if (advance) begin
        if (m_axis_tlast) begin
            ch1_x0 <= -11'sd1019;
        end else begin
            ch1_x0 <= ch1_x0 + ch1_x0_add;
        end
    end
end

assign out1 = {ch1_x0, 1'h0};

// ---- Module of ch2 ----
// On each step, ch2_x0 adds the level.
assign ch2_x0_add = {{6{ch2_level[4]}}, ch2_level};

always @(posedge clk) begin: ch2_x0_logic
    if (advance) begin
        if (m_axis_tlast) begin
            ch2_x0 <= 11'sd1020;
        end else begin
            ch2_x0 <= ch2_x0 + ch2_x0_add;
        end
    end
end

assign out2 = {ch2_x0, 1'h0};

// ---- Table ----
// The duration of this segment.
always @(posedge clk) begin: duration_logic
    if (turn) begin
        if (m_axis_tlast) begin
            duration <= 3'd4;
        end else begin
            duration <= duration_next;
        end
    end
end

// The ch0_level of this segment.
always @(posedge clk) begin: ch0_level_logic
    if (turn) begin
        if (m_axis_tlast) begin
            ch0_level <= 5'sd11;
        end else begin
            ch0_level <= ch0_level_next;
        end
    end
end

// The ch1_level of this segment.
always @(posedge clk) begin: ch1_level_logic
    if (turn) begin
        if (m_axis_tlast) begin
            ch1_level <= 5'sd0;
        end else begin
            ch1_level <= ch1_level_next;
        end
    end
end

// The ch2_level of this segment.
always @(posedge clk) begin: ch2_level_logic
    if (turn) begin
        if (m_axis_tlast) begin
            ch2_level <= 5'sd0;
        end else begin
            ch2_level <= ch2_level_next;
        end
    end
end

// ---- Packed table ----
// These LUTs give the next segment's word. They are right only as the gates turn, which leaves
// them free to read any state beside the segment counter. Build with --plain for a readable table.
motor_lut #(16'h7c0b) lut0_cell (lut0, {ch2_x0[1], ch1_x0[6], ch2_level[0], segment[0]});
motor_lut #(16'hdc40) lut1_cell (lut1, {lut0, ch2_x0[3], ch2_level[4], segment[0]});
motor_lut #(16'h2f05) lut2_cell (lut2, {lut0, ch0_x0[10], ch0_level[3], segment[4]});
motor_lut #(16'h5172) lut3_cell (lut3, {ch2_x0[10], ch1_x0[3], ch0_x0[7], ch2_level[3]});
motor_lut #(16'hab2a) lut4_cell (lut4, {lut3, ch2_x0[7], ch1_x0[2], ch1_level[4]});
motor_lut #(16'hfc84) lut5_cell (lut5, {lut3, ch1_x0[7], ch1_level[4], ch0_level[0]});
motor_lut #(16'he14b) lut6_cell (lut6, {ch1_x0[5], ch0_x0[8], ch0_x0[1], ch0_level[0]});
motor_lut #(16'h9f41) lut7_cell (lut7, {lut6, ch2_x0[5], ch1_x0[7], duration[1]});
motor_lut #(16'hae7a) lut8_cell (lut8, {ch0_x0[7], ch0_x0[4], ch2_level[1], ch1_level[1]});
motor_lut #(16'hc93b) lut9_cell (lut9, {lut8, ch2_x0[10], ch2_x0[1], ch1_x0[5]});
motor_lut #(16'hd381) lut10_cell (lut10, {lut6, ch2_x0[2], ch1_x0[7], segment[1]});
motor_lut #(16'hff96) lut11_cell (lut11, {lut10, ch2_x0[8], ch2_x0[7], ch1_level[0]});
motor_lut #(16'hdb24) lut12_cell (lut12, {lut10, ch2_x0[7], ch2_x0[3], ch1_x0[7]});
motor_lut #(16'ha3d0) lut13_cell (lut13, {ch1_x0[10], ch2_level[1], ch2_level[0], duration[1]});
motor_lut #(16'h714d) lut14_cell (lut14, {lut13, ch0_x0[7], ch0_x0[5], ch0_level[0]});
motor_lut #(16'h7a66) lut15_cell (lut15, {lut3, ch2_x0[7], ch0_x0[5], ch1_level[2]});
motor_lut #(16'h91ed) lut16_cell (lut16, {lut15, ch1_level[0], ch0_level[0], segment[0]});
motor_lut #(16'h7950) lut17_cell (lut17, {ch1_x0[2], ch0_x0[9], ch0_x0[4], segment[5]});
motor_lut #(16'hfe50) lut18_cell (lut18, {lut17, ch1_x0[6], ch1_x0[4], ch0_level[2]});
motor_lut #(16'h75cc) lut19_cell (lut19, {ch1_x0[7], ch0_x0[10], ch0_level[1], ch0_level[0]});
motor_lut #(16'h37f5) lut20_cell (lut20, {lut19, ch2_level[0], ch1_level[0], segment[3]});
motor_lut #(16'hd006) lut21_cell (lut21, {lut19, ch0_level[3], duration[2], segment[0]});
motor_lut #(16'h185a) lut22_cell (lut22, {lut19, ch2_x0[7], ch1_x0[4], ch2_level[3]});
motor_lut #(16'h8a96) lut23_cell (lut23, {lut22, ch2_x0[10], ch1_x0[10], ch2_level[3]});
motor_lut #(16'hd0aa) lut24_cell (lut24, {lut22, lut13, ch2_x0[5], ch2_level[3]});
motor_lut #(16'ha960) lut25_cell (lut25, {ch2_x0[10], ch0_x0[7], ch2_level[4], ch2_level[1]});
motor_lut #(16'ha6a9) lut26_cell (lut26, {lut25, lut19, lut3, ch0_level[2]});
motor_lut #(16'h2c8f) lut27_cell (lut27, {lut22, lut25, lut17, ch2_x0[5]});

assign duration_next = {lut20, lut11, lut16};
assign ch0_level_next_part0 = {lut21, lut26, lut27, lut14};
assign ch0_level_next = {lut26, ch0_level_next_part0};
assign ch1_level_next_part0 = {lut23, lut5, lut18, lut7};
assign ch1_level_next = {lut4, ch1_level_next_part0};
assign ch2_level_next_part0 = {lut24, lut1, lut9, lut12};
assign ch2_level_next = {lut2, ch2_level_next_part0};
assign lane0 = {{4{out0[11]}}, out0};
assign lane1 = {{4{out1[11]}}, out1};
assign lane2 = {{4{out2[11]}}, out2};

// Each lane is sign-extended to bytes.
assign m_axis_tdata = {lane2, lane1, lane0};

endmodule

// One LUT. Kept as a module, so that synthesis does not undo the packing.
// verilator lint_off DECLFILENAME
(* keep_hierarchy *)
module motor_lut #(parameter [15:0] TABLE = 16'h0000) (output out, input [3:0] index);
    assign out = TABLE[index];
endmodule
// verilator lint_on DECLFILENAME
