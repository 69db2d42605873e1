apiVersion: v2
name: shirabe
description: Question answering over a team's documents, with cited and checked answers
type: application
version: 0.1.0
appVersion: 0.1.0
# For the preStop sleep action.
kubeVersion: '>=1.30.0-0'
