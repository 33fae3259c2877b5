version: v2
lint:
  use:
    - STANDARD
  except:
    # These suit calls of one request and one response. Ours is one stream with several kinds of message.
    - RPC_REQUEST_STANDARD_NAME
    - RPC_RESPONSE_STANDARD_NAME
    - SERVICE_SUFFIX
breaking:
  use:
    - FILE
