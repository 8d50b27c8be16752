name: arena gate
description: Fails a pull request that makes a game-playing bot weaker, or slower.

inputs:
  game:
    description: The game, such as connect-four.
    required: true
  player:
    description: The bot, such as cmd:./bot or cmd:python3 bot.py.
    required: true
  build:
    description: The command that builds it, if it needs one.
    default: ""
  old-rev:
    description: >-
      The revision to compare with. By default it is the merge base with the pull request's
      target, or what the branch was before a push, or else the parent commit.
    default: ""
  working-directory:
    description: The folder in which the bot is built and run.
    default: .
  flags:
    description: More flags of arena gate, parted by spaces, such as --speed-margin 20%.
    default: ""

outputs:
  verdict:
    description: pass, fail, undecided or error.
    value: ${{ steps.gate.outputs.verdict }}
  results:
    description: A folder with gate.md, gate-plots, gate.xml and arena.db.
    value: ${{ steps.gate.outputs.results }}

runs:
  using: composite
  steps:
    - name: Install arena
      shell: bash
      run: |
        make -C "$GITHUB_ACTION_PATH" deps all
        mkdir -p "$RUNNER_TEMP/arena-bin"
        ln -sf "$GITHUB_ACTION_PATH/arena" "$RUNNER_TEMP/arena-bin"
        echo "$RUNNER_TEMP/arena-bin" >>"$GITHUB_PATH"

    - name: Fetch the history
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --force --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*'
        fi

    - name: Gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GAME: ${{ inputs.game }}
        PLAYER: ${{ inputs.player }}
        BUILD_COMMAND: ${{ inputs.build }}
        OLD_REV: ${{ inputs.old-rev }}
        GATE_FLAGS: ${{ inputs.flags }}
        BEFORE_PUSH: ${{ github.event.before }}
      run: |
        if [ -n "$OLD_REV" ]; then
          old=$OLD_REV
        elif [ -n "${GITHUB_BASE_REF:-}" ]; then
          old=origin/$GITHUB_BASE_REF...HEAD
        else
          old=$(git rev-parse --quiet --verify "$BEFORE_PUSH^{commit}") || old=HEAD^
        fi
        read -rd '' -a flags <<<"$GATE_FLAGS" || true
        if [ -n "$BUILD_COMMAND" ]; then flags+=("--build=$BUILD_COMMAND"); fi
        results=$(mktemp -d "$RUNNER_TEMP/arena-gate-XXXXXX")

        # The bot's own Makefile must not find these in its environment.
        status=0
        env -u GAME -u PLAYER arena gate --game="$GAME" --new="$PLAYER" --old="$PLAYER" \
          --old-rev="$old" --db "$results/arena.db" --markdown "$results/gate.md" \
          --junit "$results/gate.xml" "${flags[@]}" || status=$?

        case $status in
          0) verdict=pass ;;
          1) verdict=fail ;;
          3) verdict=undecided ;;
          *) verdict=error ;;
        esac
        printf 'verdict=%s\nresults=%s\n' "$verdict" "$results" >>"$GITHUB_OUTPUT"
        if [ -f "$results/gate.md" ]; then cat "$results/gate.md" >>"$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
