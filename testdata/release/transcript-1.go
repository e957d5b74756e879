// queenslab transcript, format 1
// Run it again at the prompt with :load.

//>
name := "Zoë"

//>
func double(n int) int {
    return 2 * n
}

//>
panic("stop")

//>
fmt.Println(name, double(21))
