apiVersion: apps/v1
kind: Deployment
metadata:
  name: weighpoint
spec:
  selector:
    matchLabels: { app: weighpoint }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app: weighpoint }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # or the Service would set WEIGHPOINT_PORT to a URL
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: weighpoint }
      containers:
        - name: weighpoint
          image: weighpoint:0.3.0 # push it to your registry, and name it here
          ports: [{ name: http, containerPort: 8000 }]
          env:
            - { name: WEIGHPOINT_API_KEYS_FILE, value: /run/keys/api-keys }
            - { name: WEIGHPOINT_DRAIN_SECONDS, value: "10" }
          startupProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 1
            failureThreshold: 30
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests: { cpu: 500m, memory: 200Mi }
            limits: { memory: 400Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: keys, mountPath: /run/keys, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: keys, secret: { secretName: weighpoint, defaultMode: 288 } } # 0440
        - { name: tmp, emptyDir: { sizeLimit: 64Mi } }
