# A travel assistant with no code: a supervisor over four agents. README.md says how to run it.

tools:
  web_search:
    provider: searxng
    url: { env: SEARXNG_URL }
    # Each search waits for your approval. Set this to true to let them all through.
    approved: false

agent_limits:
  max_steps: 12

agents:
  tourist:
    description: Plans a trip, from where to go to what to do before leaving.
    instructions: >-
      You lead a team that helps a traveller. Hand each part of the request to the member that suits it, with all
      that the member needs to know. Then give the traveller one short reply that brings their results together.
    members: [general, trip, schedule, task]
    reasoning: true

  general:
    description: Answers a general question about a place, such as its weather, money, customs or transport.
    instructions: Answer the traveller's question briefly. Search the web for whatever may have changed lately.
    tools: [web_search]
    reasoning: true

  trip:
    description: Suggests places to visit, eat and stay.
    instructions: Suggest a few places that suit the traveller, and say why. Search the web for them first.
    output:
      places: { description: One place each and why it suits., list: true }
    tools: [web_search]
    reasoning: true

  schedule:
    description: Turns chosen places into a plan for each day.
    instructions: Plan each day so that places near each other go together. Search the web for opening hours.
    input:
      places: The places to visit, and the city.
      days: { description: How many days the trip lasts., type: integer }
    output:
      plan: { description: One day each., list: true }
    tools: [web_search]
    reasoning: true

  task:
    description: Lists what to book, pack and arrange before leaving.
    instructions: List what the traveller must do before leaving, the most urgent first.
    output:
      tasks: { description: One thing to do each., list: true }
    examples:
      - input: { task: A weekend of hiking in the Dolomites in July }
        output: { tasks: [Book a mountain hut., Check the forecast., Pack boots and a rain jacket.] }
    tools: [web_search]
    reasoning: true
