// heartbeat: 1000 samples of 1 x 12 bits; repeats for ever.
//
// AXI4-Stream. A beat carries one sample. m_axis_tlast marks the last beat of a period. A sample
// takes one clock. For the file's duration, take samples at 1kHz. Reset is synchronous and active
// high.
//
// A gated network (Baldi and Hornik, Eq. 3): gates choose the levels of 169 segments of 5 or 6
// samples, and the levels drive a quadratic spline.
// Its table holds 1,190 bits, packed into 16 LUTs. Build with --plain for a readable one.
// A table of every sample would hold 12,000 bits.
//
// value = code * scale + offset
//
// channel  scale            offset  tolerance  worst error          name
// 0        0.0005391915486  0       0.006695   0.00647 (12.00 LSB)  "ecg (mV)"
//
// Made by oschw 0.1.0 and MyHDL. Use it on any terms.
// To remake it, but for any later edits to network.json:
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
reg [7:0] segment;
reg [0:0] duration;
reg signed [9:0] x0;
reg signed [8:0] x1;
reg signed [5:0] level;
reg [0:0] duration_next;
wire signed [5:0] level_next;
wire closing;
reg [2:0] timer;
wire due;
reg [2:0] timer_start;
wire [2:0] timer_next;
reg [2:0] timer_loads;
wire [2:0] timer_plus;
wire signed [8:0] x1_add;
wire signed [9:0] x0_add;
wire lut0, lut1, lut2, lut3, lut4, lut5, lut6, lut7, lut8, lut9, lut10, lut11, lut12, lut13, lut14,
     lut15;
wire [3:0] level_next_part0;
wire [1:0] level_next_part1;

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
            segment <= 24;
        end else begin
            // Plus one: with bit 0 as an operand, no cell is spent on feeding the carry chain.
            segment <= (segment + {6'h0, segment[0], 1'b0}) ^ 1;
        end
    end
end

// Segment 192 is the last.
assign closing = (segment & 8'hc0) == 8'hc0;

// The longer the next segment, the lower the timer starts.
always @(duration) begin: timer_start_logic
    case (duration)
        0: timer_start = 1;
        default: timer_start = 0;
    endcase
end

// All ones when timer starts again.
always @(turn) begin: timer_loads_logic
    if (turn) begin
        timer_loads = 7;
    end else begin
        timer_loads = 0;
    end
end

// Plus one, where it is used. With the load as an operand, a bit needs one cell.
assign timer_plus = (timer + {timer_loads[2:2], timer[0], 1'b0}) ^ 1;
assign timer_next = (timer_start & timer_loads) | (timer_plus & (~timer_loads));

// It counts steps, and a segment ends at 5.
always @(posedge clk) begin: timer_logic
    if (advance) begin
        if (m_axis_tlast) begin
            timer <= 3'd0;
        end else begin
            timer <= timer_next;
        end
    end
end

assign due = (timer & 3'h5) == 3'h5;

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

// ---- Module ----
// On each tick, x1 adds the level.
assign x1_add = {{3{level[5]}}, level};

always @(posedge clk) begin: x1_logic
    if (advance) begin
        if (m_axis_tlast) begin
            x1 <= 9'sd7;
        end else begin
            x1 <= x1 + x1_add;
        end
    end
end

// On each step, x0 adds x1 >> 2.
assign x0_add = {{3{x1[8]}}, x1[8:2]};

always @(posedge clk) begin: x0_logic
    if (advance) begin
        if (m_axis_tlast) begin
            x0 <= -10'sd1;
        end else begin
            x0 <= x0 + x0_add;
        end
    end
end

assign out = {x0, 2'h0};

// ---- Table ----
// The duration of the next segment.
always @(posedge clk) begin: duration_logic
    if (turn) begin
        if (m_axis_tlast) begin
            duration <= 1'd1;
        end else begin
            duration <= duration_next;
        end
    end
end

// The level of this segment.
always @(posedge clk) begin: level_logic
    if (turn) begin
        if (m_axis_tlast) begin
            level <= -6'sd1;
        end else begin
            level <= level_next;
        end
    end
end

// ---- Packed table ----
// These LUTs give the next segment's word. They are right only as the gates turn, which leaves
// them free to read any state beside the segment counter. Build with --plain for a readable table.
heartbeat_lut #(16'h8680) lut0_cell (lut0, {x1[0], x0[6], level[0], segment[6]});
heartbeat_lut #(16'hf26a) lut1_cell (lut1, {x0[4], x0[1], segment[3], segment[2]});
heartbeat_lut #(16'h0dcf) lut2_cell (lut2, {x1[2], x1[0], x0[0], segment[0]});
heartbeat_lut #(16'hc019) lut3_cell (lut3, {lut2, lut1, lut0, segment[1]});
heartbeat_lut #(16'h6720) lut4_cell (lut4, {lut3, x0[9], x0[0], level[5]});
heartbeat_lut #(16'hdb40) lut5_cell (lut5, {lut3, x1[5], x0[7], x0[3]});
heartbeat_lut #(16'hd700) lut6_cell (lut6, {lut3, segment[6], segment[3], segment[1]});
heartbeat_lut #(16'h0081) lut7_cell (lut7, {lut3, x1[7], x1[6], x1[5]});
heartbeat_lut #(16'h4075) lut8_cell (lut8, {x0[5], x0[0], level[1], segment[4]});
heartbeat_lut #(16'h53f8) lut9_cell (lut9, {x1[2], level[0], segment[6], segment[3]});
heartbeat_lut #(16'h47b3) lut10_cell (lut10, {lut7, lut9, lut8, duration[0]});
heartbeat_lut #(16'h209d) lut11_cell (lut11, {lut7, x0[1], level[3], level[2]});
heartbeat_lut #(16'h5f15) lut12_cell (lut12, {x0[4], x0[3], x0[1], level[3]});
heartbeat_lut #(16'h2927) lut13_cell (lut13, {x1[2], x0[2], segment[2], segment[1]});
heartbeat_lut #(16'h41d3) lut14_cell (lut14, {x1[6], x0[0], segment[7], segment[5]});
heartbeat_lut #(16'hfdeb) lut15_cell (lut15, {lut14, lut13, lut12, lut1});

always @(lut15) begin: duration_next_logic
    duration_next[0] = lut15;
end

assign level_next_part0 = {lut11, lut4, lut5, lut10};
assign level_next_part1 = {lut3, lut6};
assign level_next = {level_next_part1, level_next_part0};

// Each lane is sign-extended to bytes.
assign m_axis_tdata = {{4{out[11]}}, out};

endmodule

// One LUT. Kept as a module, so that synthesis does not undo the packing.
// verilator lint_off DECLFILENAME
(* keep_hierarchy *)
module heartbeat_lut #(parameter [15:0] TABLE = 16'h0000) (output wire out, input wire [3:0] index);
    assign out = TABLE[index];
endmodule
// verilator lint_on DECLFILENAME
