"""A fitted classifier as a file that works without the workbench: ONNX, or a formula."""
