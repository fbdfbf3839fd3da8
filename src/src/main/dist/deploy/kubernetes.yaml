# One baton replicates and the other stands by. Put in your image, and first make the secret from the files that
# baton.cnf names:
#   kubectl create secret generic baton --from-file=baton.cnf --from-file=ca.pem \
#     --from-file=source.password --from-file=target.password
apiVersion: v1
kind: Service
metadata:
  name: baton
spec:
  clusterIP: None
  # The page and the metrics matter most when a channel is unhealthy.
  publishNotReadyAddresses: true
  selector:
    app: baton
  ports:
    - name: http
      port: 9306
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: baton
spec:
  serviceName: baton
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: baton
  template:
    metadata:
      labels:
        app: baton
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app: baton
      containers:
        - name: baton
          image: registry.example.com/baton:0.1.0
          args: [run, --config=/etc/baton/baton.cnf, --standby, "--http=0.0.0.0:9306"]
          ports:
            - name: http
              containerPort: 9306
          readinessProbe:
            httpGet:
              path: /health
              port: http
            timeoutSeconds: 5
          # Not /health: a restart mends neither a stopped channel nor a server that is down.
          livenessProbe:
            httpGet:
              path: /metrics
              port: http
            initialDelaySeconds: 30
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests:
              cpu: 500m
              memory: 1Gi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: config
              mountPath: /etc/baton
              readOnly: true
            - name: relay
              mountPath: /var/lib/baton
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: config
          secret:
            secretName: baton
            defaultMode: 288 # 0440
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: relay
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 20Gi
