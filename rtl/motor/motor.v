// motor: 1000 samples of 3 x 12 bits; repeats for ever.
//
// AXI4-Stream. A beat carries all channels, the first in the low bits. m_axis_tlast marks the last
// beat of a period. A sample takes one clock. For the file's duration, take samples at 50kHz.
// Reset is synchronous and active high.
//
// A gated network (Baldi and Hornik, Eq. 3): gates choose the levels of 48 segments of 4 or 6 or 8
// or 14 or 20 or 22 or 24 or 30 samples, and the levels drive a linear spline.
// Its table holds 980 bits, packed into 28 LUTs. Build with --plain for a readable one.
// A table of every sample would hold 36,000 bits.
//
// value = code * scale + offset
//
// channel  scale            offset  tolerance  worst error          name
// 0        0.0004672401172  0       0.003811   0.003795 (8.12 LSB)  "u"
// 1        0.0004672401172  0       0.003811   0.003795 (8.12 LSB)  "v"
// 2        0.0004672401172  0       0.003811   0.003759 (8.04 LSB)  "w"
//
// Made by oschw 0.1.0 and MyHDL. Use it on any terms.
// To remake it, but for any later edits to network.json:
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
wire turn;
reg [5:0] segment;
reg [2:0] duration;
reg signed [10:0] ch0_x0;
reg signed [4:0] ch0_level;
reg signed [11:0] ch1_x0;
reg signed [5:0] ch1_level;
reg signed [11:0] ch2_x0;
reg signed [5:0] ch2_level;
wire [2:0] duration_next;
wire signed [4:0] ch0_level_next;
wire signed [5:0] ch1_level_next;
wire signed [5:0] ch2_level_next;
wire closing;
reg [4:0] timer;
wire due;
reg [4:0] timer_start;
wire [4:0] timer_next;
reg [4:0] timer_loads;
wire [4:0] timer_plus;
wire signed [10:0] ch0_x0_add;
wire signed [11:0] ch1_x0_add;
wire signed [11:0] ch2_x0_add;
wire lut0, lut1, lut2, lut3, lut4, lut5, lut6, lut7, lut8, lut9, lut10, lut11, lut12, lut13, lut14,
     lut15, lut16, lut17, lut18, lut19, lut20, lut21, lut22, lut23, lut24, lut25, lut26, lut27;
wire [3:0] ch0_level_next_part0;
wire [3:0] ch1_level_next_part0;
wire [1:0] ch1_level_next_part1;
wire [3:0] ch2_level_next_part0;
wire [1:0] ch2_level_next_part1;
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
            segment <= 1;
        end else begin
            // Plus one: with bit 0 as an operand, no cell is spent on feeding the carry chain.
            segment <= (segment + {4'h0, segment[0], 1'b0}) ^ 1;
        end
    end
end

// Segment 48 is the last.
assign closing = (segment & 6'h30) == 6'h30;

// The longer the next segment, the lower the timer starts.
always @(duration) begin: timer_start_logic
    case (duration)
        0: timer_start = 26;
        1: timer_start = 24;
        2: timer_start = 22;
        3: timer_start = 16;
        4: timer_start = 10;
        5: timer_start = 8;
        6: timer_start = 6;
        default: timer_start = 0;
    endcase
end

// All ones when timer starts again.
always @(turn) begin: timer_loads_logic
    if (turn) begin
        timer_loads = 31;
    end else begin
        timer_loads = 0;
    end
end

// Plus one, where it is used. With the load as an operand, a bit needs one cell.
assign timer_plus = timer + {timer_loads[4:1], advance};
assign timer_next = (timer_start & timer_loads) | (timer_plus & (~timer_loads));

// It counts steps, and a segment ends at 29.
always @(posedge clk) begin: timer_logic
    if (advance) begin
        if (m_axis_tlast) begin
            timer <= 5'd1;
        end else begin
            timer <= timer_next;
        end
    end
end

assign due = (timer & 5'h1d) == 5'h1d;

// The gates turn to the next segment at the end of this one.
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
assign ch1_x0_add = {{6{ch1_level[5]}}, ch1_level};

always @(posedge clk) begin: ch1_x0_logic
    if (advance) begin
        if (m_axis_tlast) begin
            ch1_x0 <= -12'sd2039;
        end else begin
            ch1_x0 <= ch1_x0 + ch1_x0_add;
        end
    end
end

assign out1 = ch1_x0[11:0];

// ---- Module of ch2 ----
// On each step, ch2_x0 adds the level.
assign ch2_x0_add = {{6{ch2_level[5]}}, ch2_level};

always @(posedge clk) begin: ch2_x0_logic
    if (advance) begin
        if (m_axis_tlast) begin
            ch2_x0 <= 12'sd2039;
        end else begin
            ch2_x0 <= ch2_x0 + ch2_x0_add;
        end
    end
end

assign out2 = ch2_x0[11:0];

// ---- Table ----
// The duration of the next segment.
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
            ch1_level <= 6'sd1;
        end else begin
            ch1_level <= ch1_level_next;
        end
    end
end

// The ch2_level of this segment.
always @(posedge clk) begin: ch2_level_logic
    if (turn) begin
        if (m_axis_tlast) begin
            ch2_level <= -6'sd1;
        end else begin
            ch2_level <= ch2_level_next;
        end
    end
end

// ---- Packed table ----
// These LUTs give the next segment's word. They are right only as the gates turn, which leaves
// them free to read any state beside the segment counter. Build with --plain for a readable table.
motor_lut #(16'h6c4b) lut0_cell (lut0, {ch0_x0[3], ch1_level[3], ch0_level[1], segment[4]});
motor_lut #(16'h3138) lut1_cell (lut1, {lut0, segment[5], segment[4], segment[3]});
motor_lut #(16'h6720) lut2_cell (lut2, {ch1_x0[11], ch1_x0[10], ch0_x0[10], segment[2]});
motor_lut #(16'h1b02) lut3_cell (lut3, {ch1_x0[11], ch0_x0[10], ch1_level[4], segment[2]});
motor_lut #(16'hcc4d) lut4_cell (lut4, {ch2_x0[9], ch0_x0[4], ch1_level[3], segment[2]});
motor_lut #(16'hd3b7) lut5_cell (lut5, {ch2_x0[6], ch2_x0[2], ch1_x0[1], segment[5]});
motor_lut #(16'h9c34) lut6_cell (lut6, {lut5, ch1_x0[9], ch0_x0[8], segment[0]});
motor_lut #(16'ha3c6) lut7_cell (lut7, {lut5, ch0_x0[10], ch0_x0[7], ch1_level[2]});
motor_lut #(16'h28da) lut8_cell (lut8, {ch2_x0[3], ch0_x0[9], ch0_x0[4], ch2_level[2]});
motor_lut #(16'h4b86) lut9_cell (lut9, {lut8, ch2_x0[10], ch1_x0[1], ch0_x0[6]});
motor_lut #(16'hf7e7) lut10_cell (lut10, {ch2_x0[4], ch1_x0[6], ch0_x0[8], ch0_level[2]});
motor_lut #(16'heb47) lut11_cell (lut11, {ch2_x0[2], ch1_x0[1], ch0_x0[2], segment[1]});
motor_lut #(16'h7b20) lut12_cell (lut12, {lut11, ch2_x0[1], ch1_level[1], duration[1]});
motor_lut #(16'h3d45) lut13_cell (lut13, {lut5, ch0_x0[1], ch2_level[2], duration[2]});
motor_lut #(16'h8439) lut14_cell (lut14, {lut13, ch2_x0[10], ch2_x0[7], ch2_x0[6]});
motor_lut #(16'haa45) lut15_cell (lut15, {ch2_x0[11], ch0_x0[1], ch2_level[4], segment[2]});
motor_lut #(16'hf438) lut16_cell (lut16, {lut8, ch2_x0[1], ch2_level[0], duration[0]});
motor_lut #(16'he70c) lut17_cell (lut17, {lut16, ch2_x0[2], ch1_x0[10], ch2_level[3]});
motor_lut #(16'h15ea) lut18_cell (lut18, {lut16, ch0_x0[4], duration[2], duration[0]});
motor_lut #(16'h7f84) lut19_cell (lut19, {ch2_x0[8], ch1_x0[1], ch0_x0[1], ch1_level[4]});
motor_lut #(16'h1e79) lut20_cell (lut20, {lut19, ch0_x0[7], ch2_level[2], ch1_level[2]});
motor_lut #(16'h53ae) lut21_cell (lut21, {ch1_x0[10], ch0_x0[1], ch2_level[1], ch1_level[0]});
motor_lut #(16'h2247) lut22_cell (lut22, {lut21, ch2_x0[10], ch1_x0[11], segment[2]});
motor_lut #(16'h201d) lut23_cell (lut23, {lut21, ch2_x0[9], ch1_x0[9], duration[2]});
motor_lut #(16'hc342) lut24_cell (lut24, {lut8, ch0_x0[10], segment[2], segment[0]});
motor_lut #(16'h9851) lut25_cell (lut25, {ch1_x0[11], ch1_level[4], ch0_level[1], segment[2]});
motor_lut #(16'h4b2b) lut26_cell (lut26, {ch2_x0[11], ch1_x0[5], ch0_x0[5], ch1_level[1]});
motor_lut #(16'h5dd0) lut27_cell (lut27, {lut26, ch2_x0[3], ch0_x0[2], ch0_level[1]});

assign duration_next = {lut10, lut14, lut27};
assign ch0_level_next_part0 = {lut24, lut22, lut20, lut6};
assign ch0_level_next = {lut22, ch0_level_next_part0};
assign ch1_level_next_part0 = {lut1, lut9, lut12, lut23};
assign ch1_level_next_part1 = {lut4, lut25};
assign ch1_level_next = {ch1_level_next_part1, ch1_level_next_part0};
assign ch2_level_next_part0 = {lut3, lut17, lut18, lut7};
assign ch2_level_next_part1 = {lut2, lut15};
assign ch2_level_next = {ch2_level_next_part1, ch2_level_next_part0};
assign lane0 = {{4{out0[11]}}, out0};
assign lane1 = {{4{out1[11]}}, out1};
assign lane2 = {{4{out2[11]}}, out2};

// Each lane is sign-extended to bytes.
assign m_axis_tdata = {lane2, lane1, lane0};

endmodule

// One LUT. Kept as a module, so that synthesis does not undo the packing.
// verilator lint_off DECLFILENAME
(* keep_hierarchy *)
module motor_lut #(parameter [15:0] TABLE = 16'h0000) (output wire out, input wire [3:0] index);
    assign out = TABLE[index];
endmodule
// verilator lint_on DECLFILENAME
