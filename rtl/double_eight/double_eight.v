// double_eight: 256 samples of 2 x 12 bits; repeats for ever.
//
// AXI4-Stream. A beat carries all channels, the first in the low bits. m_axis_tlast marks the last
// beat of a period. A sample takes one clock. Reset is synchronous and active high.
//
// 7 ring oscillators and 3 gates: 20 units, with 2 linear outputs.
// The rings, with their units: root (2), control0to1 (2), control2to3 (2), leaf0 (3), leaf1 (3),
// leaf2 (3), leaf3 (3). On each sample a unit u takes the step u += rate * (bias + weight * f(unit
// before it) - u), where f is a sign or a clip. Every product is a few shifts. A ring that no gate
// selects is held at its seeds, which sets its phase.
// In the HDL, a comment that says RING or GATE heads each one.
// A table of every sample would hold 6,144 bits.
//
// value = code * scale + offset
//
// channel  scale           offset  tolerance  worst error          name
// 0        0.000387340381  0       0.02309    0.02204 (56.89 LSB)  "x"
// 1        0.000387340381  0       0.02309    0.02204 (56.89 LSB)  "y"
//
// Made by oschw 0.1.0 and MyHDL. Use it on any terms.
// To remake it, but for any later edits to network.json:
// $ oschw build examples/double_eight.csv --tolerance 1.5% --bits 12 --network rings

`timescale 1ns/1ps

module double_eight (
    input  wire        clk,
    input  wire        rst,
    output reg         m_axis_tvalid,
    input  wire        m_axis_tready,
    output wire [31:0] m_axis_tdata,
    output reg         m_axis_tlast
);

reg signed [11:0] out0;
reg signed [11:0] out1;
wire step;
wire final_sample;
reg signed [2:0] root_0;
wire root_1_high;
reg signed [2:0] root_0_in_drive;
wire signed [3:0] root_0_pull;
wire signed [2:0] root_0_next;
reg signed [2:0] root_1;
wire root_0_high;
reg root_1_in;
reg signed [2:0] root_1_in_drive;
wire signed [3:0] root_1_pull;
wire signed [2:0] root_1_next;
reg signed [2:0] control0to1_0;
wire control0to1_1_high;
reg signed [2:0] control0to1_0_in_drive;
wire signed [3:0] control0to1_0_pull;
wire signed [2:0] control0to1_0_next;
reg signed [2:0] control0to1_1;
wire control0to1_0_high;
reg control0to1_1_in;
reg signed [2:0] control0to1_1_in_drive;
wire signed [3:0] control0to1_1_pull;
wire signed [2:0] control0to1_1_next;
reg signed [2:0] control2to3_0;
wire control2to3_1_high;
reg signed [2:0] control2to3_0_in_drive;
wire signed [3:0] control2to3_0_pull;
wire signed [2:0] control2to3_0_next;
reg signed [2:0] control2to3_1;
wire control2to3_0_high;
reg control2to3_1_in;
reg signed [2:0] control2to3_1_in_drive;
wire signed [3:0] control2to3_1_pull;
wire signed [2:0] control2to3_1_next;
reg signed [6:0] leaf0_0;
reg signed [5:0] leaf0_2_clipped;
reg signed [5:0] leaf0_0_in;
wire signed [8:0] leaf0_0_pull;
wire signed [6:0] leaf0_0_next;
reg signed [5:0] leaf0_1;
reg signed [5:0] leaf0_0_clipped;
reg signed [5:0] leaf0_1_in;
wire signed [7:0] leaf0_1_pull;
wire signed [5:0] leaf0_1_next;
reg signed [7:0] leaf0_2;
wire signed [5:0] leaf0_1_clipped;
reg signed [5:0] leaf0_2_in;
wire signed [7:0] leaf0_2_pull;
wire signed [7:0] leaf0_2_next;
reg signed [8:0] leaf1_0;
reg signed [5:0] leaf1_2_clipped;
reg signed [5:0] leaf1_0_in;
wire signed [8:0] leaf1_0_pull;
wire signed [8:0] leaf1_0_next;
reg signed [5:0] leaf1_1;
reg signed [5:0] leaf1_0_clipped;
reg signed [5:0] leaf1_1_in;
wire signed [8:0] leaf1_1_pull;
wire signed [5:0] leaf1_1_next;
reg signed [6:0] leaf1_2;
wire signed [5:0] leaf1_1_clipped;
reg signed [5:0] leaf1_2_in;
wire signed [7:0] leaf1_2_pull;
wire signed [6:0] leaf1_2_next;
reg signed [8:0] leaf2_0;
reg signed [5:0] leaf2_2_clipped;
reg signed [5:0] leaf2_0_in;
wire signed [8:0] leaf2_0_pull;
wire signed [8:0] leaf2_0_next;
reg signed [5:0] leaf2_1;
reg signed [5:0] leaf2_0_clipped;
reg signed [5:0] leaf2_1_in;
wire signed [8:0] leaf2_1_pull;
wire signed [5:0] leaf2_1_next;
reg signed [6:0] leaf2_2;
wire signed [5:0] leaf2_1_clipped;
reg signed [5:0] leaf2_2_in;
wire signed [7:0] leaf2_2_pull;
wire signed [6:0] leaf2_2_next;
reg signed [7:0] leaf3_0;
reg signed [6:0] leaf3_2_clipped;
reg signed [6:0] leaf3_0_in;
wire signed [10:0] leaf3_0_pull;
wire signed [7:0] leaf3_0_next;
reg signed [7:0] leaf3_1;
reg signed [6:0] leaf3_0_clipped;
reg signed [6:0] leaf3_1_in;
wire signed [9:0] leaf3_1_pull;
wire signed [7:0] leaf3_1_next;
reg signed [8:0] leaf3_2;
reg signed [6:0] leaf3_1_clipped;
reg signed [6:0] leaf3_2_in;
wire signed [9:0] leaf3_2_pull;
wire signed [8:0] leaf3_2_next;
wire gate0to1_idle;
wire module0_idle;
wire signed [9:0] module0_out0;
wire signed [9:0] module0_out1;
wire module1_idle;
wire signed [9:0] module1_out0;
wire signed [9:0] module1_out1;
reg signed [9:0] gate0to1_out0;
reg signed [9:0] gate0to1_out1;
wire gate2to3_idle;
wire module2_idle;
wire signed [9:0] module2_out0;
wire signed [9:0] module2_out1;
wire module3_idle;
wire signed [9:0] module3_out0;
wire signed [9:0] module3_out1;
reg signed [9:0] gate2to3_out0;
reg signed [9:0] gate2to3_out1;
reg signed [9:0] top_out0;
reg signed [9:0] top_out1;
wire signed [11:0] code_0;
wire signed [11:0] code_1;
wire signed [3:0] root_0_pull_term0;
wire signed [3:0] root_0_pull_term1;
wire signed [2:0] root_0_next_term1;
reg [6:0] root_1_in_count;
reg root_1_in_next;
reg [6:0] root_1_in_count_next;
wire root_1_in_due;
wire signed [3:0] root_1_pull_term0;
wire signed [3:0] root_1_pull_term1;
wire signed [2:0] root_1_next_term1;
wire control0to1_load;
wire signed [3:0] control0to1_0_pull_term0;
wire signed [3:0] control0to1_0_pull_term1;
wire signed [2:0] control0to1_0_next_term1;
reg [5:0] control0to1_1_in_count;
reg control0to1_1_in_next;
reg [5:0] control0to1_1_in_count_next;
wire control0to1_1_in_due;
wire signed [3:0] control0to1_1_pull_term0;
wire signed [3:0] control0to1_1_pull_term1;
wire signed [2:0] control0to1_1_next_term1;
wire control2to3_load;
wire signed [3:0] control2to3_0_pull_term0;
wire signed [3:0] control2to3_0_pull_term1;
wire signed [2:0] control2to3_0_next_term1;
reg [5:0] control2to3_1_in_count;
reg control2to3_1_in_next;
reg [5:0] control2to3_1_in_count_next;
wire control2to3_1_in_due;
wire signed [3:0] control2to3_1_pull_term0;
wire signed [3:0] control2to3_1_pull_term1;
wire signed [2:0] control2to3_1_next_term1;
wire leaf0_load;
wire signed [8:0] leaf0_0_pull_term0;
wire signed [8:0] leaf0_0_pull_term1;
wire signed [8:0] leaf0_0_pull_bias;
wire [8:0] leaf0_0_pull_bias_constant;
wire signed [8:0] leaf0_0_pull_minus1;
wire signed [6:0] leaf0_0_next_term1;
wire signed [7:0] leaf0_1_pull_term0;
wire signed [7:0] leaf0_1_pull_term1;
wire signed [7:0] leaf0_1_pull_bias;
wire [7:0] leaf0_1_pull_bias_constant;
wire signed [7:0] leaf0_1_pull_plus1;
wire signed [5:0] leaf0_1_next_term1;
wire signed [7:0] leaf0_2_pull_term0;
wire signed [7:0] leaf0_2_pull_bias;
wire [7:0] leaf0_2_pull_bias_constant;
wire signed [7:0] leaf0_2_pull_plus1;
wire signed [7:0] leaf0_2_next_term1;
wire leaf1_load;
wire signed [8:0] leaf1_0_pull_term0;
wire signed [8:0] leaf1_0_pull_bias;
wire [8:0] leaf1_0_pull_bias_constant;
wire signed [8:0] leaf1_0_pull_minus1;
wire signed [8:0] leaf1_0_next_term1;
wire signed [8:0] leaf1_1_pull_term0;
wire signed [8:0] leaf1_1_pull_term1;
wire signed [8:0] leaf1_1_pull_bias;
wire [8:0] leaf1_1_pull_bias_constant;
wire signed [8:0] leaf1_1_pull_plus1;
wire signed [5:0] leaf1_1_next_term1;
wire signed [7:0] leaf1_2_pull_term0;
wire signed [7:0] leaf1_2_pull_term1;
wire signed [7:0] leaf1_2_pull_bias;
wire [7:0] leaf1_2_pull_bias_constant;
wire signed [7:0] leaf1_2_pull_plus1;
wire signed [6:0] leaf1_2_next_term1;
wire leaf2_load;
wire signed [8:0] leaf2_0_pull_term0;
wire signed [8:0] leaf2_0_pull_bias;
wire [8:0] leaf2_0_pull_bias_constant;
wire signed [8:0] leaf2_0_pull_minus1;
wire signed [8:0] leaf2_0_next_term1;
wire signed [8:0] leaf2_1_pull_term0;
wire signed [8:0] leaf2_1_pull_term1;
wire signed [8:0] leaf2_1_pull_bias;
wire [8:0] leaf2_1_pull_bias_constant;
wire signed [8:0] leaf2_1_pull_plus1;
wire signed [5:0] leaf2_1_next_term1;
wire signed [7:0] leaf2_2_pull_term0;
wire signed [7:0] leaf2_2_pull_term1;
wire signed [7:0] leaf2_2_pull_bias;
wire [7:0] leaf2_2_pull_bias_constant;
wire signed [7:0] leaf2_2_pull_plus1;
wire signed [6:0] leaf2_2_next_term1;
wire signed [10:0] leaf3_0_pull_term0;
wire signed [10:0] leaf3_0_pull_term1;
wire signed [10:0] leaf3_0_pull_bias;
wire [10:0] leaf3_0_pull_bias_constant;
wire signed [10:0] leaf3_0_pull_minus1;
wire signed [7:0] leaf3_0_next_term1;
wire signed [9:0] leaf3_1_pull_term0;
wire signed [9:0] leaf3_1_pull_term1;
wire signed [9:0] leaf3_1_pull_bias;
wire [9:0] leaf3_1_pull_bias_constant;
wire signed [9:0] leaf3_1_pull_plus1;
wire signed [7:0] leaf3_1_next_term1;
wire signed [9:0] leaf3_2_pull_term0;
wire signed [9:0] leaf3_2_pull_term1;
wire signed [9:0] leaf3_2_pull_bias;
wire [9:0] leaf3_2_pull_bias_constant;
wire signed [9:0] leaf3_2_pull_plus1;
wire signed [8:0] leaf3_2_next_term1;
wire module0_idle_here;
wire signed [9:0] module0_out0_term0;
wire signed [9:0] module0_out0_term1;
wire signed [9:0] module0_out0_term2;
wire signed [9:0] module0_out0_term3;
wire signed [9:0] module0_out0_term4;
wire signed [9:0] module0_out0_term5;
wire signed [9:0] module0_out0_bias;
wire [9:0] module0_out0_bias_constant;
wire signed [9:0] module0_out0_plus4;
wire signed [9:0] module0_out0_plus3;
wire signed [9:0] module0_out0_plus2;
wire signed [9:0] module0_out0_plus1;
wire signed [9:0] module0_out0_minus1;
wire signed [9:0] module0_out1_term0;
wire signed [9:0] module0_out1_term1;
wire signed [9:0] module0_out1_term2;
wire signed [9:0] module0_out1_term3;
wire signed [9:0] module0_out1_bias;
wire [9:0] module0_out1_bias_constant;
wire signed [9:0] module0_out1_plus1;
wire signed [9:0] module0_out1_minus2;
wire signed [9:0] module0_out1_minus1;
wire module1_idle_here;
wire signed [9:0] module1_out0_term0;
wire signed [9:0] module1_out0_term1;
wire signed [9:0] module1_out0_term2;
wire signed [9:0] module1_out0_term3;
wire signed [9:0] module1_out0_term4;
wire signed [9:0] module1_out0_term5;
wire signed [9:0] module1_out0_bias;
wire [9:0] module1_out0_bias_constant;
wire signed [9:0] module1_out0_plus5;
wire signed [9:0] module1_out0_plus4;
wire signed [9:0] module1_out0_plus3;
wire signed [9:0] module1_out0_plus2;
wire signed [9:0] module1_out0_plus1;
wire signed [9:0] module1_out1_term0;
wire signed [9:0] module1_out1_term1;
wire signed [9:0] module1_out1_term2;
wire signed [9:0] module1_out1_term3;
wire signed [9:0] module1_out1_term4;
wire signed [9:0] module1_out1_term5;
wire signed [9:0] module1_out1_term6;
wire signed [9:0] module1_out1_bias;
wire [9:0] module1_out1_bias_constant;
wire signed [9:0] module1_out1_plus3;
wire signed [9:0] module1_out1_plus2;
wire signed [9:0] module1_out1_plus1;
wire signed [9:0] module1_out1_minus3;
wire signed [9:0] module1_out1_minus2;
wire signed [9:0] module1_out1_minus1;
wire module2_idle_here;
wire signed [9:0] module2_out0_term0;
wire signed [9:0] module2_out0_term1;
wire signed [9:0] module2_out0_term2;
wire signed [9:0] module2_out0_term3;
wire signed [9:0] module2_out0_term4;
wire signed [9:0] module2_out0_term5;
wire signed [9:0] module2_out0_term6;
wire signed [9:0] module2_out0_bias;
wire [9:0] module2_out0_bias_constant;
wire signed [9:0] module2_out0_plus4;
wire signed [9:0] module2_out0_plus3;
wire signed [9:0] module2_out0_plus2;
wire signed [9:0] module2_out0_plus1;
wire signed [9:0] module2_out0_minus2;
wire signed [9:0] module2_out0_minus1;
wire signed [9:0] module2_out1_term0;
wire signed [9:0] module2_out1_term1;
wire signed [9:0] module2_out1_term2;
wire signed [9:0] module2_out1_term3;
wire signed [9:0] module2_out1_term4;
wire signed [9:0] module2_out1_term5;
wire signed [9:0] module2_out1_bias;
wire [9:0] module2_out1_bias_constant;
wire signed [9:0] module2_out1_plus5;
wire signed [9:0] module2_out1_plus4;
wire signed [9:0] module2_out1_plus3;
wire signed [9:0] module2_out1_plus2;
wire signed [9:0] module2_out1_plus1;
wire module3_idle_here;
wire signed [9:0] module3_out0_term0;
wire signed [9:0] module3_out0_term1;
wire signed [9:0] module3_out0_term2;
wire signed [9:0] module3_out0_term3;
wire signed [9:0] module3_out0_term4;
wire signed [9:0] module3_out0_bias;
wire [9:0] module3_out0_bias_constant;
wire signed [9:0] module3_out0_plus4;
wire signed [9:0] module3_out0_plus3;
wire signed [9:0] module3_out0_plus2;
wire signed [9:0] module3_out0_plus1;
wire signed [9:0] module3_out1_term0;
wire signed [9:0] module3_out1_term1;
wire signed [9:0] module3_out1_term2;
wire signed [9:0] module3_out1_term3;
wire signed [9:0] module3_out1_term4;
wire signed [9:0] module3_out1_bias;
wire [9:0] module3_out1_bias_constant;
wire signed [9:0] module3_out1_plus3;
wire signed [9:0] module3_out1_plus2;
wire signed [9:0] module3_out1_plus1;
wire signed [9:0] module3_out1_minus1;
wire signed [11:0] out0_next;
wire signed [11:0] out1_next;
wire final_sample_part0;
wire signed [3:0] root_0_pull_unused;
wire signed [3:0] root_1_pull_unused;
wire signed [3:0] control0to1_0_pull_unused;
wire signed [3:0] control0to1_1_pull_unused;
wire signed [3:0] control2to3_0_pull_unused;
wire signed [3:0] control2to3_1_pull_unused;
wire signed [8:0] leaf0_0_pull_unused;
wire signed [7:0] leaf0_1_pull_unused;
wire signed [7:0] leaf0_2_pull_unused;
wire signed [8:0] leaf1_0_pull_unused;
wire signed [8:0] leaf1_1_pull_unused;
wire signed [7:0] leaf1_2_pull_unused;
wire signed [8:0] leaf2_0_pull_unused;
wire signed [8:0] leaf2_1_pull_unused;
wire signed [7:0] leaf2_2_pull_unused;
wire signed [10:0] leaf3_0_pull_unused;
wire signed [9:0] leaf3_1_pull_unused;
wire signed [9:0] leaf3_2_pull_unused;
wire [15:0] lane0;
wire [15:0] lane1;

assign leaf0_0_pull_bias_constant = 9'd161;
assign leaf0_1_pull_bias_constant = 8'd20;
assign leaf0_2_pull_bias_constant = 8'd9;
assign leaf1_0_pull_bias_constant = 9'd31;
assign leaf1_1_pull_bias_constant = 9'd51;
assign leaf1_2_pull_bias_constant = 8'd26;
assign leaf2_0_pull_bias_constant = 9'd31;
assign leaf2_1_pull_bias_constant = 9'd51;
assign leaf2_2_pull_bias_constant = 8'd26;
assign leaf3_0_pull_bias_constant = 11'd1676;
assign leaf3_1_pull_bias_constant = 10'd991;
assign leaf3_2_pull_bias_constant = 10'd14;
assign module0_out0_bias_constant = 10'd136;
assign module0_out1_bias_constant = 10'd197;
assign module1_out0_bias_constant = 10'd737;
assign module1_out1_bias_constant = 10'd201;
assign module2_out0_bias_constant = 10'd823;
assign module2_out1_bias_constant = 10'd737;
assign module3_out0_bias_constant = 10'd184;
assign module3_out1_bias_constant = 10'd855;

// Every ring takes one step for each sample that is sent.
assign step = rst || m_axis_tready || !m_axis_tvalid;

always @(posedge clk) begin: play_for_ever
    m_axis_tvalid <= !rst;
    if (step) begin
        m_axis_tlast <= final_sample;
    end
end

// ===== RING root =====
// 2 units with tau 1.44, 1.44, and 126 steps of delay. Runs free.
always @(posedge clk) begin: root_0_logic
    if (step) begin
        if (rst) begin
            root_0 <= 3'sd0;
        end else begin
            root_0 <= root_0_next;
        end
    end
end

assign root_1_high = !root_1[2];

always @(root_1_high) begin: root_0_in_drive_logic
    if (root_1_high) begin
        root_0_in_drive = -3'sd3;
    end else begin
        root_0_in_drive = 3'sd3;
    end
end

// root_0 += 0.5 * (0 -3 f(root_1) - root_0)
assign root_0_pull = root_0_pull_term0 - root_0_pull_term1;
assign root_0_pull_term0 = {root_0_in_drive[2], root_0_in_drive};
assign root_0_pull_term1 = {root_0[2], root_0};
assign root_0_next_term1 = root_0_pull[3:1];
assign root_0_next = root_0 + root_0_next_term1;

always @(posedge clk) begin: root_1_logic
    if (step) begin
        if (rst) begin
            root_1 <= -3'sd2;
        end else begin
            root_1 <= root_1_next;
        end
    end
end

assign root_0_high = !root_0[2];

// Delay root_0_high by 126 steps.
always @(posedge clk) begin: root_1_in_logic
    if (step) begin
        if (rst) begin
            root_1_in <= 0;
        end else begin
            root_1_in <= root_1_in_next;
        end
    end
end

always @(posedge clk) begin: root_1_in_count_logic
    if (step) begin
        if (rst) begin
            root_1_in_count <= 7'd0;
        end else begin
            root_1_in_count <= root_1_in_count_next;
        end
    end
end

assign root_1_in_due = (root_1_in_count & 7'h7d) == 7'h7d;

always @(root_0_high, root_1_in, root_1_in_due) begin: root_1_in_next_logic
    if (root_1_in_due) begin
        root_1_in_next = root_0_high;
    end else begin
        root_1_in_next = root_1_in;
    end
end

always @(root_0_high, root_1_in, root_1_in_count, root_1_in_due) begin: root_1_in_count_next_logic
    if (root_1_in_due || (root_0_high == root_1_in)) begin
        root_1_in_count_next = 0;
    end else begin
        root_1_in_count_next = root_1_in_count + 1;
    end
end

always @(root_1_in) begin: root_1_in_drive_logic
    if (root_1_in) begin
        root_1_in_drive = 3'sd3;
    end else begin
        root_1_in_drive = -3'sd3;
    end
end

// root_1 += 0.5 * (0 +3 f(root_0) - root_1)
assign root_1_pull = root_1_pull_term0 - root_1_pull_term1;
assign root_1_pull_term0 = {root_1_in_drive[2], root_1_in_drive};
assign root_1_pull_term1 = {root_1[2], root_1};
assign root_1_next_term1 = root_1_pull[3:1];
assign root_1_next = root_1 + root_1_next_term1;

// ===== RING control0to1 =====
// 2 units with tau 1.44, 1.44, and 62 steps of delay. Held at its seeds while gate0to1 is idle.
always @(posedge clk) begin: control0to1_0_logic
    if (step) begin
        if (control0to1_load) begin
            control0to1_0 <= 3'sd0;
        end else begin
            control0to1_0 <= control0to1_0_next;
        end
    end
end

assign control0to1_load = rst || gate0to1_idle;
assign control0to1_1_high = !control0to1_1[2];

always @(control0to1_1_high) begin: control0to1_0_in_drive_logic
    if (control0to1_1_high) begin
        control0to1_0_in_drive = -3'sd3;
    end else begin
        control0to1_0_in_drive = 3'sd3;
    end
end

// control0to1_0 += 0.5 * (0 -3 f(control0to1_1) - control0to1_0)
assign control0to1_0_pull = control0to1_0_pull_term0 - control0to1_0_pull_term1;
assign control0to1_0_pull_term0 = {control0to1_0_in_drive[2], control0to1_0_in_drive};
assign control0to1_0_pull_term1 = {control0to1_0[2], control0to1_0};
assign control0to1_0_next_term1 = control0to1_0_pull[3:1];
assign control0to1_0_next = control0to1_0 + control0to1_0_next_term1;

always @(posedge clk) begin: control0to1_1_logic
    if (step) begin
        if (control0to1_load) begin
            control0to1_1 <= -3'sd2;
        end else begin
            control0to1_1 <= control0to1_1_next;
        end
    end
end

assign control0to1_0_high = !control0to1_0[2];

// Delay control0to1_0_high by 62 steps.
always @(posedge clk) begin: control0to1_1_in_logic
    if (step) begin
        if (control0to1_load) begin
            control0to1_1_in <= 0;
        end else begin
            control0to1_1_in <= control0to1_1_in_next;
        end
    end
end

always @(posedge clk) begin: control0to1_1_in_count_logic
    if (step) begin
        if (control0to1_load) begin
            control0to1_1_in_count <= 6'd0;
        end else begin
            control0to1_1_in_count <= control0to1_1_in_count_next;
        end
    end
end

assign control0to1_1_in_due = (control0to1_1_in_count & 6'h3d) == 6'h3d;

always @(control0to1_0_high, control0to1_1_in, control0to1_1_in_due) begin: control0to1_1_in_next_logic
    if (control0to1_1_in_due) begin
        control0to1_1_in_next = control0to1_0_high;
    end else begin
        control0to1_1_in_next = control0to1_1_in;
    end
end

always @(control0to1_0_high, control0to1_1_in, control0to1_1_in_count, control0to1_1_in_due) begin: control0to1_1_in_count_next_logic
    if (control0to1_1_in_due || (control0to1_0_high == control0to1_1_in)) begin
        control0to1_1_in_count_next = 0;
    end else begin
        control0to1_1_in_count_next = control0to1_1_in_count + 1;
    end
end

always @(control0to1_1_in) begin: control0to1_1_in_drive_logic
    if (control0to1_1_in) begin
        control0to1_1_in_drive = 3'sd3;
    end else begin
        control0to1_1_in_drive = -3'sd3;
    end
end

// control0to1_1 += 0.5 * (0 +3 f(control0to1_0) - control0to1_1)
assign control0to1_1_pull = control0to1_1_pull_term0 - control0to1_1_pull_term1;
assign control0to1_1_pull_term0 = {control0to1_1_in_drive[2], control0to1_1_in_drive};
assign control0to1_1_pull_term1 = {control0to1_1[2], control0to1_1};
assign control0to1_1_next_term1 = control0to1_1_pull[3:1];
assign control0to1_1_next = control0to1_1 + control0to1_1_next_term1;

// ===== RING control2to3 =====
// 2 units with tau 1.44, 1.44, and 62 steps of delay. Held at its seeds while gate2to3 is idle.
always @(posedge clk) begin: control2to3_0_logic
    if (step) begin
        if (control2to3_load) begin
            control2to3_0 <= 3'sd0;
        end else begin
            control2to3_0 <= control2to3_0_next;
        end
    end
end

assign control2to3_load = rst || gate2to3_idle;
assign control2to3_1_high = !control2to3_1[2];

always @(control2to3_1_high) begin: control2to3_0_in_drive_logic
    if (control2to3_1_high) begin
        control2to3_0_in_drive = -3'sd3;
    end else begin
        control2to3_0_in_drive = 3'sd3;
    end
end

// control2to3_0 += 0.5 * (0 -3 f(control2to3_1) - control2to3_0)
assign control2to3_0_pull = control2to3_0_pull_term0 - control2to3_0_pull_term1;
assign control2to3_0_pull_term0 = {control2to3_0_in_drive[2], control2to3_0_in_drive};
assign control2to3_0_pull_term1 = {control2to3_0[2], control2to3_0};
assign control2to3_0_next_term1 = control2to3_0_pull[3:1];
assign control2to3_0_next = control2to3_0 + control2to3_0_next_term1;

always @(posedge clk) begin: control2to3_1_logic
    if (step) begin
        if (control2to3_load) begin
            control2to3_1 <= -3'sd2;
        end else begin
            control2to3_1 <= control2to3_1_next;
        end
    end
end

assign control2to3_0_high = !control2to3_0[2];

// Delay control2to3_0_high by 62 steps.
always @(posedge clk) begin: control2to3_1_in_logic
    if (step) begin
        if (control2to3_load) begin
            control2to3_1_in <= 0;
        end else begin
            control2to3_1_in <= control2to3_1_in_next;
        end
    end
end

always @(posedge clk) begin: control2to3_1_in_count_logic
    if (step) begin
        if (control2to3_load) begin
            control2to3_1_in_count <= 6'd0;
        end else begin
            control2to3_1_in_count <= control2to3_1_in_count_next;
        end
    end
end

assign control2to3_1_in_due = (control2to3_1_in_count & 6'h3d) == 6'h3d;

always @(control2to3_0_high, control2to3_1_in, control2to3_1_in_due) begin: control2to3_1_in_next_logic
    if (control2to3_1_in_due) begin
        control2to3_1_in_next = control2to3_0_high;
    end else begin
        control2to3_1_in_next = control2to3_1_in;
    end
end

always @(control2to3_0_high, control2to3_1_in, control2to3_1_in_count, control2to3_1_in_due) begin: control2to3_1_in_count_next_logic
    if (control2to3_1_in_due || (control2to3_0_high == control2to3_1_in)) begin
        control2to3_1_in_count_next = 0;
    end else begin
        control2to3_1_in_count_next = control2to3_1_in_count + 1;
    end
end

always @(control2to3_1_in) begin: control2to3_1_in_drive_logic
    if (control2to3_1_in) begin
        control2to3_1_in_drive = 3'sd3;
    end else begin
        control2to3_1_in_drive = -3'sd3;
    end
end

// control2to3_1 += 0.5 * (0 +3 f(control2to3_0) - control2to3_1)
assign control2to3_1_pull = control2to3_1_pull_term0 - control2to3_1_pull_term1;
assign control2to3_1_pull_term0 = {control2to3_1_in_drive[2], control2to3_1_in_drive};
assign control2to3_1_pull_term1 = {control2to3_1[2], control2to3_1};
assign control2to3_1_next_term1 = control2to3_1_pull[3:1];
assign control2to3_1_next = control2to3_1 + control2to3_1_next_term1;

// ===== RING leaf0 =====
// 3 units with tau 63.5, 15.5, 15.5, and 3 steps of delay. Held at its seeds while module0 is
// idle.
always @(posedge clk) begin: leaf0_0_logic
    if (step) begin
        if (leaf0_load) begin
            leaf0_0 <= 7'sd33;
        end else begin
            leaf0_0 <= leaf0_0_next;
        end
    end
end

assign leaf0_load = rst || module0_idle;

always @(leaf0_2) begin: leaf0_2_clipped_logic
    if ((leaf0_2[7:(8 - 3)] == 0) || (leaf0_2[7:(8 - 3)] == 3'h7)) begin
        leaf0_2_clipped = $signed(leaf0_2[5:0]);
    end else if (leaf0_2[(8 - 1)]) begin
        leaf0_2_clipped = -6'sd32;
    end else begin
        leaf0_2_clipped = 6'sd31;
    end
end

always @(posedge clk) begin: leaf0_0_in_logic
    if (step) begin
        if (leaf0_load) begin
            leaf0_0_in <= 6'sd31;
        end else begin
            leaf0_0_in <= leaf0_2_clipped;
        end
    end
end

// leaf0_0 += 0.015625 * (161 -8 f(leaf0_2) - leaf0_0)
assign leaf0_0_pull = leaf0_0_pull_bias - leaf0_0_pull_minus1;
assign leaf0_0_pull_term0 = {leaf0_0_in, 3'h0};
assign leaf0_0_pull_term1 = {{2{leaf0_0[6]}}, leaf0_0};
assign leaf0_0_pull_bias = leaf0_0_pull_bias_constant;
assign leaf0_0_pull_minus1 = leaf0_0_pull_term0 + leaf0_0_pull_term1;
assign leaf0_0_next_term1 = {{4{leaf0_0_pull[8]}}, leaf0_0_pull[8:6]};
assign leaf0_0_next = leaf0_0 + leaf0_0_next_term1;

always @(posedge clk) begin: leaf0_1_logic
    if (step) begin
        if (leaf0_load) begin
            leaf0_1 <= -6'sd22;
        end else begin
            leaf0_1 <= leaf0_1_next;
        end
    end
end

always @(leaf0_0) begin: leaf0_0_clipped_logic
    if ((leaf0_0[6:(7 - 2)] == 0) || (leaf0_0[6:(7 - 2)] == 2'h3)) begin
        leaf0_0_clipped = $signed(leaf0_0[5:0]);
    end else if (leaf0_0[(7 - 1)]) begin
        leaf0_0_clipped = -6'sd32;
    end else begin
        leaf0_0_clipped = 6'sd31;
    end
end

always @(posedge clk) begin: leaf0_1_in_logic
    if (step) begin
        if (leaf0_load) begin
            leaf0_1_in <= 6'sd31;
        end else begin
            leaf0_1_in <= leaf0_0_clipped;
        end
    end
end

// leaf0_1 += 0.0625 * (20 +1 f(leaf0_0) - leaf0_1)
assign leaf0_1_pull = leaf0_1_pull_plus1 - leaf0_1_pull_term1;
assign leaf0_1_pull_term0 = {{2{leaf0_1_in[5]}}, leaf0_1_in};
assign leaf0_1_pull_term1 = {{2{leaf0_1[5]}}, leaf0_1};
assign leaf0_1_pull_bias = leaf0_1_pull_bias_constant;
assign leaf0_1_pull_plus1 = leaf0_1_pull_bias + leaf0_1_pull_term0;
assign leaf0_1_next_term1 = {{2{leaf0_1_pull[7]}}, leaf0_1_pull[7:4]};
assign leaf0_1_next = leaf0_1 + leaf0_1_next_term1;

always @(posedge clk) begin: leaf0_2_logic
    if (step) begin
        if (leaf0_load) begin
            leaf0_2 <= 8'sd93;
        end else begin
            leaf0_2 <= leaf0_2_next;
        end
    end
end

assign leaf0_1_clipped = leaf0_1[5:0];

always @(posedge clk) begin: leaf0_2_in_logic
    if (step) begin
        if (leaf0_load) begin
            leaf0_2_in <= -6'sd21;
        end else begin
            leaf0_2_in <= leaf0_1_clipped;
        end
    end
end

// leaf0_2 += 0.0625 * (9 +2 f(leaf0_1) - leaf0_2)
assign leaf0_2_pull = leaf0_2_pull_plus1 - leaf0_2;
assign leaf0_2_pull_term0 = {leaf0_2_in[5], leaf0_2_in, 1'h0};
assign leaf0_2_pull_bias = leaf0_2_pull_bias_constant;
assign leaf0_2_pull_plus1 = leaf0_2_pull_bias + leaf0_2_pull_term0;
assign leaf0_2_next_term1 = {{4{leaf0_2_pull[7]}}, leaf0_2_pull[7:4]};
assign leaf0_2_next = leaf0_2 + leaf0_2_next_term1;

// ===== RING leaf1 =====
// 3 units with tau 15.5, 63.5, 15.5, and 3 steps of delay. Held at its seeds while module1 is
// idle.
always @(posedge clk) begin: leaf1_0_logic
    if (step) begin
        if (leaf1_load) begin
            leaf1_0 <= -9'sd130;
        end else begin
            leaf1_0 <= leaf1_0_next;
        end
    end
end

assign leaf1_load = rst || module1_idle;

always @(leaf1_2) begin: leaf1_2_clipped_logic
    if ((leaf1_2[6:(7 - 2)] == 0) || (leaf1_2[6:(7 - 2)] == 2'h3)) begin
        leaf1_2_clipped = $signed(leaf1_2[5:0]);
    end else if (leaf1_2[(7 - 1)]) begin
        leaf1_2_clipped = -6'sd32;
    end else begin
        leaf1_2_clipped = 6'sd31;
    end
end

always @(posedge clk) begin: leaf1_0_in_logic
    if (step) begin
        if (leaf1_load) begin
            leaf1_0_in <= -6'sd31;
        end else begin
            leaf1_0_in <= leaf1_2_clipped;
        end
    end
end

// leaf1_0 += 0.0625 * (31 -2 f(leaf1_2) - leaf1_0)
assign leaf1_0_pull = leaf1_0_pull_bias - leaf1_0_pull_minus1;
assign leaf1_0_pull_term0 = {{2{leaf1_0_in[5]}}, leaf1_0_in, 1'h0};
assign leaf1_0_pull_bias = leaf1_0_pull_bias_constant;
assign leaf1_0_pull_minus1 = leaf1_0_pull_term0 + leaf1_0;
assign leaf1_0_next_term1 = {{4{leaf1_0_pull[8]}}, leaf1_0_pull[8:4]};
assign leaf1_0_next = leaf1_0 + leaf1_0_next_term1;

always @(posedge clk) begin: leaf1_1_logic
    if (step) begin
        if (leaf1_load) begin
            leaf1_1 <= 6'sd29;
        end else begin
            leaf1_1 <= leaf1_1_next;
        end
    end
end

always @(leaf1_0) begin: leaf1_0_clipped_logic
    if ((leaf1_0[8:(9 - 4)] == 0) || (leaf1_0[8:(9 - 4)] == 4'hf)) begin
        leaf1_0_clipped = $signed(leaf1_0[5:0]);
    end else if (leaf1_0[(9 - 1)]) begin
        leaf1_0_clipped = -6'sd32;
    end else begin
        leaf1_0_clipped = 6'sd31;
    end
end

always @(posedge clk) begin: leaf1_1_in_logic
    if (step) begin
        if (leaf1_load) begin
            leaf1_1_in <= -6'sd32;
        end else begin
            leaf1_1_in <= leaf1_0_clipped;
        end
    end
end

// leaf1_1 += 0.015625 * (51 +4 f(leaf1_0) - leaf1_1)
assign leaf1_1_pull = leaf1_1_pull_plus1 - leaf1_1_pull_term1;
assign leaf1_1_pull_term0 = {leaf1_1_in[5], leaf1_1_in, 2'h0};
assign leaf1_1_pull_term1 = {{3{leaf1_1[5]}}, leaf1_1};
assign leaf1_1_pull_bias = leaf1_1_pull_bias_constant;
assign leaf1_1_pull_plus1 = leaf1_1_pull_bias + leaf1_1_pull_term0;
assign leaf1_1_next_term1 = {{3{leaf1_1_pull[8]}}, leaf1_1_pull[8:6]};
assign leaf1_1_next = leaf1_1 + leaf1_1_next_term1;

always @(posedge clk) begin: leaf1_2_logic
    if (step) begin
        if (leaf1_load) begin
            leaf1_2 <= -7'sd33;
        end else begin
            leaf1_2 <= leaf1_2_next;
        end
    end
end

assign leaf1_1_clipped = leaf1_1[5:0];

always @(posedge clk) begin: leaf1_2_in_logic
    if (step) begin
        if (leaf1_load) begin
            leaf1_2_in <= 6'sd27;
        end else begin
            leaf1_2_in <= leaf1_1_clipped;
        end
    end
end

// leaf1_2 += 0.0625 * (26 +2 f(leaf1_1) - leaf1_2)
assign leaf1_2_pull = leaf1_2_pull_plus1 - leaf1_2_pull_term1;
assign leaf1_2_pull_term0 = {leaf1_2_in[5], leaf1_2_in, 1'h0};
assign leaf1_2_pull_term1 = {leaf1_2[6], leaf1_2};
assign leaf1_2_pull_bias = leaf1_2_pull_bias_constant;
assign leaf1_2_pull_plus1 = leaf1_2_pull_bias + leaf1_2_pull_term0;
assign leaf1_2_next_term1 = {{3{leaf1_2_pull[7]}}, leaf1_2_pull[7:4]};
assign leaf1_2_next = leaf1_2 + leaf1_2_next_term1;

// ===== RING leaf2 =====
// 3 units with tau 15.5, 63.5, 15.5, and 3 steps of delay. Held at its seeds while module2 is
// idle.
always @(posedge clk) begin: leaf2_0_logic
    if (step) begin
        if (leaf2_load) begin
            leaf2_0 <= -9'sd130;
        end else begin
            leaf2_0 <= leaf2_0_next;
        end
    end
end

assign leaf2_load = rst || module2_idle;

always @(leaf2_2) begin: leaf2_2_clipped_logic
    if ((leaf2_2[6:(7 - 2)] == 0) || (leaf2_2[6:(7 - 2)] == 2'h3)) begin
        leaf2_2_clipped = $signed(leaf2_2[5:0]);
    end else if (leaf2_2[(7 - 1)]) begin
        leaf2_2_clipped = -6'sd32;
    end else begin
        leaf2_2_clipped = 6'sd31;
    end
end

always @(posedge clk) begin: leaf2_0_in_logic
    if (step) begin
        if (leaf2_load) begin
            leaf2_0_in <= -6'sd31;
        end else begin
            leaf2_0_in <= leaf2_2_clipped;
        end
    end
end

// leaf2_0 += 0.0625 * (31 -2 f(leaf2_2) - leaf2_0)
assign leaf2_0_pull = leaf2_0_pull_bias - leaf2_0_pull_minus1;
assign leaf2_0_pull_term0 = {{2{leaf2_0_in[5]}}, leaf2_0_in, 1'h0};
assign leaf2_0_pull_bias = leaf2_0_pull_bias_constant;
assign leaf2_0_pull_minus1 = leaf2_0_pull_term0 + leaf2_0;
assign leaf2_0_next_term1 = {{4{leaf2_0_pull[8]}}, leaf2_0_pull[8:4]};
assign leaf2_0_next = leaf2_0 + leaf2_0_next_term1;

always @(posedge clk) begin: leaf2_1_logic
    if (step) begin
        if (leaf2_load) begin
            leaf2_1 <= 6'sd29;
        end else begin
            leaf2_1 <= leaf2_1_next;
        end
    end
end

always @(leaf2_0) begin: leaf2_0_clipped_logic
    if ((leaf2_0[8:(9 - 4)] == 0) || (leaf2_0[8:(9 - 4)] == 4'hf)) begin
        leaf2_0_clipped = $signed(leaf2_0[5:0]);
    end else if (leaf2_0[(9 - 1)]) begin
        leaf2_0_clipped = -6'sd32;
    end else begin
        leaf2_0_clipped = 6'sd31;
    end
end

always @(posedge clk) begin: leaf2_1_in_logic
    if (step) begin
        if (leaf2_load) begin
            leaf2_1_in <= -6'sd32;
        end else begin
            leaf2_1_in <= leaf2_0_clipped;
        end
    end
end

// leaf2_1 += 0.015625 * (51 +4 f(leaf2_0) - leaf2_1)
assign leaf2_1_pull = leaf2_1_pull_plus1 - leaf2_1_pull_term1;
assign leaf2_1_pull_term0 = {leaf2_1_in[5], leaf2_1_in, 2'h0};
assign leaf2_1_pull_term1 = {{3{leaf2_1[5]}}, leaf2_1};
assign leaf2_1_pull_bias = leaf2_1_pull_bias_constant;
assign leaf2_1_pull_plus1 = leaf2_1_pull_bias + leaf2_1_pull_term0;
assign leaf2_1_next_term1 = {{3{leaf2_1_pull[8]}}, leaf2_1_pull[8:6]};
assign leaf2_1_next = leaf2_1 + leaf2_1_next_term1;

always @(posedge clk) begin: leaf2_2_logic
    if (step) begin
        if (leaf2_load) begin
            leaf2_2 <= -7'sd33;
        end else begin
            leaf2_2 <= leaf2_2_next;
        end
    end
end

assign leaf2_1_clipped = leaf2_1[5:0];

always @(posedge clk) begin: leaf2_2_in_logic
    if (step) begin
        if (leaf2_load) begin
            leaf2_2_in <= 6'sd27;
        end else begin
            leaf2_2_in <= leaf2_1_clipped;
        end
    end
end

// leaf2_2 += 0.0625 * (26 +2 f(leaf2_1) - leaf2_2)
assign leaf2_2_pull = leaf2_2_pull_plus1 - leaf2_2_pull_term1;
assign leaf2_2_pull_term0 = {leaf2_2_in[5], leaf2_2_in, 1'h0};
assign leaf2_2_pull_term1 = {leaf2_2[6], leaf2_2};
assign leaf2_2_pull_bias = leaf2_2_pull_bias_constant;
assign leaf2_2_pull_plus1 = leaf2_2_pull_bias + leaf2_2_pull_term0;
assign leaf2_2_next_term1 = {{3{leaf2_2_pull[7]}}, leaf2_2_pull[7:4]};
assign leaf2_2_next = leaf2_2 + leaf2_2_next_term1;

// ===== RING leaf3 =====
// 3 units with tau 127, 15.5, 15.5, and 3 steps of delay. Held at its seeds while module3 is idle.
always @(posedge clk) begin: leaf3_0_logic
    if (step) begin
        if (rst) begin
            leaf3_0 <= -8'sd38;
        end else if (module3_idle) begin
            leaf3_0 <= -8'sd93;
        end else begin
            leaf3_0 <= leaf3_0_next;
        end
    end
end

always @(leaf3_2) begin: leaf3_2_clipped_logic
    if ((leaf3_2[8:(9 - 3)] == 0) || (leaf3_2[8:(9 - 3)] == 3'h7)) begin
        leaf3_2_clipped = $signed(leaf3_2[6:0]);
    end else if (leaf3_2[(9 - 1)]) begin
        leaf3_2_clipped = -7'sd64;
    end else begin
        leaf3_2_clipped = 7'sd63;
    end
end

always @(posedge clk) begin: leaf3_0_in_logic
    if (step) begin
        if (rst) begin
            leaf3_0_in <= 7'sd27;
        end else if (module3_idle) begin
            leaf3_0_in <= -7'sd64;
        end else begin
            leaf3_0_in <= leaf3_2_clipped;
        end
    end
end

// leaf3_0 += 0.0078125 * (-372 -16 f(leaf3_2) - leaf3_0)
assign leaf3_0_pull = leaf3_0_pull_bias - leaf3_0_pull_minus1;
assign leaf3_0_pull_term0 = {leaf3_0_in, 4'h0};
assign leaf3_0_pull_term1 = {{3{leaf3_0[7]}}, leaf3_0};
assign leaf3_0_pull_bias = leaf3_0_pull_bias_constant;
assign leaf3_0_pull_minus1 = leaf3_0_pull_term0 + leaf3_0_pull_term1;
assign leaf3_0_next_term1 = {{4{leaf3_0_pull[10]}}, leaf3_0_pull[10:7]};
assign leaf3_0_next = leaf3_0 + leaf3_0_next_term1;

always @(posedge clk) begin: leaf3_1_logic
    if (step) begin
        if (rst) begin
            leaf3_1 <= 8'sd5;
        end else if (module3_idle) begin
            leaf3_1 <= 8'sd121;
        end else begin
            leaf3_1 <= leaf3_1_next;
        end
    end
end

always @(leaf3_0) begin: leaf3_0_clipped_logic
    if ((leaf3_0[7:(8 - 2)] == 0) || (leaf3_0[7:(8 - 2)] == 2'h3)) begin
        leaf3_0_clipped = $signed(leaf3_0[6:0]);
    end else if (leaf3_0[(8 - 1)]) begin
        leaf3_0_clipped = -7'sd64;
    end else begin
        leaf3_0_clipped = 7'sd63;
    end
end

always @(posedge clk) begin: leaf3_1_in_logic
    if (step) begin
        if (rst) begin
            leaf3_1_in <= -7'sd31;
        end else if (module3_idle) begin
            leaf3_1_in <= -7'sd64;
        end else begin
            leaf3_1_in <= leaf3_0_clipped;
        end
    end
end

// leaf3_1 += 0.0625 * (-33 +2 f(leaf3_0) - leaf3_1)
assign leaf3_1_pull = leaf3_1_pull_plus1 - leaf3_1_pull_term1;
assign leaf3_1_pull_term0 = {{2{leaf3_1_in[6]}}, leaf3_1_in, 1'h0};
assign leaf3_1_pull_term1 = {{2{leaf3_1[7]}}, leaf3_1};
assign leaf3_1_pull_bias = leaf3_1_pull_bias_constant;
assign leaf3_1_pull_plus1 = leaf3_1_pull_bias + leaf3_1_pull_term0;
assign leaf3_1_next_term1 = {{2{leaf3_1_pull[9]}}, leaf3_1_pull[9:4]};
assign leaf3_1_next = leaf3_1 + leaf3_1_next_term1;

always @(posedge clk) begin: leaf3_2_logic
    if (step) begin
        if (rst) begin
            leaf3_2 <= 9'sd27;
        end else if (module3_idle) begin
            leaf3_2 <= -9'sd237;
        end else begin
            leaf3_2 <= leaf3_2_next;
        end
    end
end

always @(leaf3_1) begin: leaf3_1_clipped_logic
    if ((leaf3_1[7:(8 - 2)] == 0) || (leaf3_1[7:(8 - 2)] == 2'h3)) begin
        leaf3_1_clipped = $signed(leaf3_1[6:0]);
    end else if (leaf3_1[(8 - 1)]) begin
        leaf3_1_clipped = -7'sd64;
    end else begin
        leaf3_1_clipped = 7'sd63;
    end
end

always @(posedge clk) begin: leaf3_2_in_logic
    if (step) begin
        if (rst) begin
            leaf3_2_in <= 7'sd11;
        end else if (module3_idle) begin
            leaf3_2_in <= 7'sd63;
        end else begin
            leaf3_2_in <= leaf3_1_clipped;
        end
    end
end

// leaf3_2 += 0.0625 * (14 +1 f(leaf3_1) - leaf3_2)
assign leaf3_2_pull = leaf3_2_pull_plus1 - leaf3_2_pull_term1;
assign leaf3_2_pull_term0 = {{3{leaf3_2_in[6]}}, leaf3_2_in};
assign leaf3_2_pull_term1 = {leaf3_2[8], leaf3_2};
assign leaf3_2_pull_bias = leaf3_2_pull_bias_constant;
assign leaf3_2_pull_plus1 = leaf3_2_pull_bias + leaf3_2_pull_term0;
assign leaf3_2_next_term1 = {{3{leaf3_2_pull[9]}}, leaf3_2_pull[9:4]};
assign leaf3_2_next = leaf3_2 + leaf3_2_next_term1;
assign gate0to1_idle = !root_0_high;
assign module0_idle_here = !control0to1_0_high;
assign module0_idle = module0_idle_here || gate0to1_idle;

// Readout module0, channel 0: 136 -7 leaf0_0 +12.5 leaf0_1 +4 leaf0_2
assign module0_out0 = module0_out0_plus1 - module0_out0_minus1;
assign module0_out0_term0 = {leaf0_0, 3'h0};
assign module0_out0_term1 = {{3{leaf0_0[6]}}, leaf0_0};
assign module0_out0_term2 = {leaf0_1, 4'h0};
assign module0_out0_term3 = {{2{leaf0_1[5]}}, leaf0_1, 2'h0};
assign module0_out0_term4 = {{5{leaf0_1[5]}}, leaf0_1[5:1]};
assign module0_out0_term5 = {leaf0_2, 2'h0};
assign module0_out0_bias = module0_out0_bias_constant;
assign module0_out0_plus4 = module0_out0_bias + module0_out0_term1;
assign module0_out0_plus3 = module0_out0_term2 + module0_out0_term4;
assign module0_out0_plus2 = module0_out0_term5 + module0_out0_plus4;
assign module0_out0_plus1 = module0_out0_plus3 + module0_out0_plus2;
assign module0_out0_minus1 = module0_out0_term0 + module0_out0_term3;

// Readout module0, channel 1: 197 -9 leaf0_0 -2 leaf0_1 +0.5 leaf0_2
assign module0_out1 = module0_out1_plus1 - module0_out1_minus1;
assign module0_out1_term0 = {leaf0_0, 3'h0};
assign module0_out1_term1 = {{3{leaf0_0[6]}}, leaf0_0};
assign module0_out1_term2 = {{3{leaf0_1[5]}}, leaf0_1, 1'h0};
assign module0_out1_term3 = {{3{leaf0_2[7]}}, leaf0_2[7:1]};
assign module0_out1_bias = module0_out1_bias_constant;
assign module0_out1_plus1 = module0_out1_bias + module0_out1_term3;
assign module0_out1_minus2 = module0_out1_term0 + module0_out1_term1;
assign module0_out1_minus1 = module0_out1_term2 + module0_out1_minus2;
assign module1_idle_here = control0to1_0_high;
assign module1_idle = module1_idle_here || gate0to1_idle;

// Readout module1, channel 0: -287 -1.5 leaf1_0 +9 leaf1_1 +5 leaf1_2
assign module1_out0 = module1_out0_plus1 - module1_out0_term0;
assign module1_out0_term0 = {leaf1_0, 1'h0};
assign module1_out0_term1 = {{2{leaf1_0[8]}}, leaf1_0[8:1]};
assign module1_out0_term2 = {leaf1_1[5], leaf1_1, 3'h0};
assign module1_out0_term3 = {{4{leaf1_1[5]}}, leaf1_1};
assign module1_out0_term4 = {leaf1_2[6], leaf1_2, 2'h0};
assign module1_out0_term5 = {{3{leaf1_2[6]}}, leaf1_2};
assign module1_out0_bias = module1_out0_bias_constant;
assign module1_out0_plus5 = module1_out0_bias + module1_out0_term1;
assign module1_out0_plus4 = module1_out0_term2 + module1_out0_term3;
assign module1_out0_plus3 = module1_out0_term4 + module1_out0_term5;
assign module1_out0_plus2 = module1_out0_plus5 + module1_out0_plus4;
assign module1_out0_plus1 = module1_out0_plus3 + module1_out0_plus2;

// Readout module1, channel 1: 201 -2.5 leaf1_0 -11 leaf1_1 +6 leaf1_2
assign module1_out1 = module1_out1_plus1 - module1_out1_minus1;
assign module1_out1_term0 = {leaf1_0, 1'h0};
assign module1_out1_term1 = {{2{leaf1_0[8]}}, leaf1_0[8:1]};
assign module1_out1_term2 = {leaf1_1, 4'h0};
assign module1_out1_term3 = {{2{leaf1_1[5]}}, leaf1_1, 2'h0};
assign module1_out1_term4 = {{4{leaf1_1[5]}}, leaf1_1};
assign module1_out1_term5 = {leaf1_2, 3'h0};
assign module1_out1_term6 = {{2{leaf1_2[6]}}, leaf1_2, 1'h0};
assign module1_out1_bias = module1_out1_bias_constant;
assign module1_out1_plus3 = module1_out1_bias + module1_out1_term3;
assign module1_out1_plus2 = module1_out1_term4 + module1_out1_term5;
assign module1_out1_plus1 = module1_out1_plus3 + module1_out1_plus2;
assign module1_out1_minus3 = module1_out1_term0 + module1_out1_term1;
assign module1_out1_minus2 = module1_out1_term2 + module1_out1_term6;
assign module1_out1_minus1 = module1_out1_minus3 + module1_out1_minus2;

// ===== GATE gate0to1 =====
// module0 while control0to1_0 is high, else module1.
always @(control0to1_0_high, module0_out0, module1_out0) begin: gate0to1_out0_logic
    if (control0to1_0_high) begin
        gate0to1_out0 = module0_out0;
    end else begin
        gate0to1_out0 = module1_out0;
    end
end

always @(control0to1_0_high, module0_out1, module1_out1) begin: gate0to1_out1_logic
    if (control0to1_0_high) begin
        gate0to1_out1 = module0_out1;
    end else begin
        gate0to1_out1 = module1_out1;
    end
end

assign gate2to3_idle = root_0_high;
assign module2_idle_here = !control2to3_0_high;
assign module2_idle = module2_idle_here || gate2to3_idle;

// Readout module2, channel 0: -201 +2.5 leaf2_0 +11 leaf2_1 -6 leaf2_2
assign module2_out0 = module2_out0_plus1 - module2_out0_minus1;
assign module2_out0_term0 = {leaf2_0, 1'h0};
assign module2_out0_term1 = {{2{leaf2_0[8]}}, leaf2_0[8:1]};
assign module2_out0_term2 = {leaf2_1, 4'h0};
assign module2_out0_term3 = {{2{leaf2_1[5]}}, leaf2_1, 2'h0};
assign module2_out0_term4 = {{4{leaf2_1[5]}}, leaf2_1};
assign module2_out0_term5 = {leaf2_2, 3'h0};
assign module2_out0_term6 = {{2{leaf2_2[6]}}, leaf2_2, 1'h0};
assign module2_out0_bias = module2_out0_bias_constant;
assign module2_out0_plus4 = module2_out0_bias + module2_out0_term0;
assign module2_out0_plus3 = module2_out0_term1 + module2_out0_term2;
assign module2_out0_plus2 = module2_out0_term6 + module2_out0_plus4;
assign module2_out0_plus1 = module2_out0_plus3 + module2_out0_plus2;
assign module2_out0_minus2 = module2_out0_term3 + module2_out0_term4;
assign module2_out0_minus1 = module2_out0_term5 + module2_out0_minus2;

// Readout module2, channel 1: -287 -1.5 leaf2_0 +9 leaf2_1 +5 leaf2_2
assign module2_out1 = module2_out1_plus1 - module2_out1_term0;
assign module2_out1_term0 = {leaf2_0, 1'h0};
assign module2_out1_term1 = {{2{leaf2_0[8]}}, leaf2_0[8:1]};
assign module2_out1_term2 = {leaf2_1[5], leaf2_1, 3'h0};
assign module2_out1_term3 = {{4{leaf2_1[5]}}, leaf2_1};
assign module2_out1_term4 = {leaf2_2[6], leaf2_2, 2'h0};
assign module2_out1_term5 = {{3{leaf2_2[6]}}, leaf2_2};
assign module2_out1_bias = module2_out1_bias_constant;
assign module2_out1_plus5 = module2_out1_bias + module2_out1_term1;
assign module2_out1_plus4 = module2_out1_term2 + module2_out1_term3;
assign module2_out1_plus3 = module2_out1_term4 + module2_out1_term5;
assign module2_out1_plus2 = module2_out1_plus5 + module2_out1_plus4;
assign module2_out1_plus1 = module2_out1_plus3 + module2_out1_plus2;
assign module3_idle_here = control2to3_0_high;
assign module3_idle = module3_idle_here || gate2to3_idle;

// Readout module3, channel 0: 184 +4.5 leaf3_0 +0.25 leaf3_1 -0.875 leaf3_2
assign module3_out0 = module3_out0_plus1 - module3_out0_term3;
assign module3_out0_term0 = {leaf3_0, 2'h0};
assign module3_out0_term1 = {{3{leaf3_0[7]}}, leaf3_0[7:1]};
assign module3_out0_term2 = {{4{leaf3_1[7]}}, leaf3_1[7:2]};
assign module3_out0_term3 = {leaf3_2[8], leaf3_2};
assign module3_out0_term4 = {{4{leaf3_2[8]}}, leaf3_2[8:3]};
assign module3_out0_bias = module3_out0_bias_constant;
assign module3_out0_plus4 = module3_out0_bias + module3_out0_term0;
assign module3_out0_plus3 = module3_out0_term1 + module3_out0_term2;
assign module3_out0_plus2 = module3_out0_term4 + module3_out0_plus4;
assign module3_out0_plus1 = module3_out0_plus3 + module3_out0_plus2;

// Readout module3, channel 1: -169 -3 leaf3_0 +3 leaf3_1 +2 leaf3_2
assign module3_out1 = module3_out1_plus1 - module3_out1_minus1;
assign module3_out1_term0 = {leaf3_0, 2'h0};
assign module3_out1_term1 = {{2{leaf3_0[7]}}, leaf3_0};
assign module3_out1_term2 = {leaf3_1, 2'h0};
assign module3_out1_term3 = {{2{leaf3_1[7]}}, leaf3_1};
assign module3_out1_term4 = {leaf3_2, 1'h0};
assign module3_out1_bias = module3_out1_bias_constant;
assign module3_out1_plus3 = module3_out1_bias + module3_out1_term1;
assign module3_out1_plus2 = module3_out1_term2 + module3_out1_term4;
assign module3_out1_plus1 = module3_out1_plus3 + module3_out1_plus2;
assign module3_out1_minus1 = module3_out1_term0 + module3_out1_term3;

// ===== GATE gate2to3 =====
// module2 while control2to3_0 is high, else module3.
always @(control2to3_0_high, module2_out0, module3_out0) begin: gate2to3_out0_logic
    if (control2to3_0_high) begin
        gate2to3_out0 = module2_out0;
    end else begin
        gate2to3_out0 = module3_out0;
    end
end

always @(control2to3_0_high, module2_out1, module3_out1) begin: gate2to3_out1_logic
    if (control2to3_0_high) begin
        gate2to3_out1 = module2_out1;
    end else begin
        gate2to3_out1 = module3_out1;
    end
end

// ===== GATE top =====
// gate0to1 while root_0 is high, else gate2to3.
always @(gate0to1_out0, gate2to3_out0, root_0_high) begin: top_out0_logic
    if (root_0_high) begin
        top_out0 = gate0to1_out0;
    end else begin
        top_out0 = gate2to3_out0;
    end
end

always @(gate0to1_out1, gate2to3_out1, root_0_high) begin: top_out1_logic
    if (root_0_high) begin
        top_out1 = gate0to1_out1;
    end else begin
        top_out1 = gate2to3_out1;
    end
end

assign code_0 = {top_out0, 2'h0};
assign code_1 = {top_out1, 2'h0};
assign out0_next = code_0[11:0];

always @(posedge clk) begin: out0_logic
    if (step) begin
        out0 <= out0_next;
    end
end

assign out1_next = code_1[11:0];

always @(posedge clk) begin: out1_logic
    if (step) begin
        out1 <= out1_next;
    end
end

// The free rings are in the state of the period's last sample.
assign final_sample = final_sample_part0;
assign final_sample_part0 = root_1[2:0] == 3'h7;
assign root_0_pull_unused = root_0_pull;
assign root_1_pull_unused = root_1_pull;
assign control0to1_0_pull_unused = control0to1_0_pull;
assign control0to1_1_pull_unused = control0to1_1_pull;
assign control2to3_0_pull_unused = control2to3_0_pull;
assign control2to3_1_pull_unused = control2to3_1_pull;
assign leaf0_0_pull_unused = leaf0_0_pull;
assign leaf0_1_pull_unused = leaf0_1_pull;
assign leaf0_2_pull_unused = leaf0_2_pull;
assign leaf1_0_pull_unused = leaf1_0_pull;
assign leaf1_1_pull_unused = leaf1_1_pull;
assign leaf1_2_pull_unused = leaf1_2_pull;
assign leaf2_0_pull_unused = leaf2_0_pull;
assign leaf2_1_pull_unused = leaf2_1_pull;
assign leaf2_2_pull_unused = leaf2_2_pull;
assign leaf3_0_pull_unused = leaf3_0_pull;
assign leaf3_1_pull_unused = leaf3_1_pull;
assign leaf3_2_pull_unused = leaf3_2_pull;
assign lane0 = {{4{out0[11]}}, out0};
assign lane1 = {{4{out1[11]}}, out1};

// Each lane is sign-extended to bytes.
assign m_axis_tdata = {lane1, lane0};

endmodule
