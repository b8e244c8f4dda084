# Reads the manual's examples, for the scripts that run them.

# Prints a page's fenced blocks of one language, or only those that have some words in them.
# Usage: blocks LANGUAGE PAGE [WORDS]
blocks() {
    awk -v language="$1" -v words="${3:-}" '
        /^ *```/ {
            if (inside && wanted && (words == "" || index(block, words))) printf "%s", block
            inside = !inside; wanted = $1 ~ "^```" language "(,|$)"; block = ""
            next
        }
        { block = block $0 "\n" }' "$2"
}
