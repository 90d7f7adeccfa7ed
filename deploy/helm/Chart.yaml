apiVersion: v2
name: slipway
description: Gives CI jobs GKE clusters over HTTP, and makes sure that they are gone afterwards.
type: application
version: 0.1.0
appVersion: "0.1.0"
