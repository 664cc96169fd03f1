apiVersion: v2
name: shop
version: 1.0.0
description: A chart of ten objects, for the benchmark.
