# The config file of every service in compose.yaml, as in docs/settings.md.
# Write a tool's secret as { env: NAME } here, and put NAME=VALUE in tools.env beside this file.
{}
