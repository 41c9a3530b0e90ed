async def test_an_accounts_key_goes_by_the_accounts_name(service, open_screen):
    await service.call("account.add_key", name="Work", key="sk-ant-made-up-1111", check=False)
    screen = await open_screen("vault")
    await screen.sees("3 Secrets")
    await screen.press("3")
    await screen.sees("API key of the account Work")
    await screen.press("delete")
    await screen.sees("whatever uses “API key of the account Work”")
