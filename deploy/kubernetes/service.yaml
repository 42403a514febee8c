apiVersion: v1
kind: Service
metadata:
  name: weighpoint
spec:
  selector: { app: weighpoint }
  ports: [{ name: http, port: 80, targetPort: http }]
