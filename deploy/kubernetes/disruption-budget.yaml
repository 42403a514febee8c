apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: weighpoint
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: weighpoint }
