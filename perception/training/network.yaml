# A YOLO sized for one job: a 128-pixel-wide view in under a millisecond on one core.
# Channel counts are multiples of 16, which vector units want. ReLU fuses into the convolution before it.
activation: torch.nn.ReLU()
reg_max: 1
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48, True, 1, [3, 3], 0.67]] # 3: stride 8
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64, True, 1, [3, 3], 1.0]] # 5: stride 16
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, Bottleneck, [96, True, 1, [3, 3], 1.0]] # 7: stride 32
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Conv, [64, 3, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [32, 1, 1]]
  - [[-1], 1, Detect, [nc]]
