# Replace each YOUR_ word, then: gcloud run services replace deploy/cloud-run.yaml
# docs/deployment.md lists what must exist first.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: jeolai
  labels:
    cloud.googleapis.com/location: YOUR_REGION
spec:
  template:
    metadata:
      annotations:
        run.googleapis.com/cloudsql-instances: YOUR_PROJECT:YOUR_REGION:YOUR_INSTANCE
        # A page and its downloads live in the instance that drew it.
        run.googleapis.com/sessionAffinity: "true"
        # An instance that is paused between requests misses its heartbeat and is taken for dead.
        run.googleapis.com/cpu-throttling: "false"
        run.googleapis.com/startup-cpu-boost: "true"
        run.googleapis.com/execution-environment: gen2
        # Approvals expire, and reminders go out, only while an instance runs.
        autoscaling.knative.dev/minScale: "1"
        # Every instance has its own pool of connections to Cloud SQL.
        autoscaling.knative.dev/maxScale: "4"
    spec:
      serviceAccountName: jeolai@YOUR_PROJECT.iam.gserviceaccount.com
      # An open page holds two WebSockets. Each counts as a request, and is cut at the timeout.
      containerConcurrency: 250
      timeoutSeconds: 3600
      containers:
        - image: YOUR_IMAGE
          ports:
            - name: http1
              containerPort: 8080  # Cloud Run passes this on as $PORT.
          resources:
            limits: {cpu: "1", memory: 2Gi}
          env:
            - name: JEOLAI_PUBLIC_URL
              value: https://YOUR_HOST
            # Such as Asia/Tokyo. It is the shop's, unless policy.yaml has shop.timezone.
            - name: TZ
              value: YOUR_TIME_ZONE
            # Cloud Run's own proxy. "*" would believe an address that the visitor made up.
            - name: FORWARDED_ALLOW_IPS
              value: 169.254.0.0/16
            - name: JEOLAI_DATABASE_URL
              value: postgresql://jeolai@/jeolai?host=/cloudsql/YOUR_PROJECT:YOUR_REGION:YOUR_INSTANCE
            - name: JEOLAI_LOG_SECRETS
              value: "false"
            - name: JEOLAI_PROVIDER
              value: vertex
            - name: GOOGLE_CLOUD_PROJECT
              value: YOUR_PROJECT
            - name: GOOGLE_CLOUD_LOCATION
              value: global
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: jeolai-database-password, key: "1"}
            - name: JEOLAI_API_TOKEN
              valueFrom:
                secretKeyRef: {name: jeolai-api-token, key: "1"}
            - name: JEOLAI_INSTRUCTOR_TOKEN
              valueFrom:
                secretKeyRef: {name: jeolai-instructor-token, key: "1"}
          startupProbe:
            httpGet: {path: /health/ready}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 60
          # Not /health/ready: restarting an instance does not bring the database back.
          livenessProbe:
            httpGet: {path: /health}
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
